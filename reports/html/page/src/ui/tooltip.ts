// One tooltip serves the page: an element asks for it with data-tip, whose first line is bold, or
// with data-tip-if-cut. Charts change their attribute as the pointer moves.
const LONGEST = 600;

function tipOf(target: EventTarget | null): string {
  if (!(target instanceof Element)) return "";
  const owner = target.closest("[data-tip], [data-tip-if-cut]");
  if (!owner) return "";
  const isCut = owner.scrollWidth > owner.clientWidth;
  return owner.getAttribute("data-tip") ?? ((isCut && owner.getAttribute("data-tip-if-cut")) || "");
}

export function installTooltip(): void {
  const tip = document.body.appendChild(document.createElement("div"));
  tip.className = "tooltip";
  tip.hidden = true;
  tip.ariaHidden = "true";

  const show = (target: EventTarget | null, x: number, y: number) => {
    const lines = tipOf(target).split("\n");
    tip.hidden = !lines[0];
    if (tip.hidden) return;
    tip.replaceChildren(
      ...lines.map((line, index) => {
        const element = document.createElement(index === 0 && lines.length > 1 ? "b" : "span");
        element.textContent = line.length > LONGEST ? `${line.slice(0, LONGEST)}…` : line;
        return element;
      }),
    );
    const left = Math.min(x + 14, document.documentElement.clientWidth - tip.offsetWidth - 8);
    const top = y + tip.offsetHeight + 24 > innerHeight ? y - tip.offsetHeight - 10 : y + 16;
    tip.style.transform = `translate(${left}px, ${top}px)`;
  };
  const hide = () => (tip.hidden = true);

  addEventListener("mousemove", (event) => show(event.target, event.clientX, event.clientY));
  addEventListener("focusin", ({ target }) => {
    if (!(target instanceof Element) || !target.matches(":focus-visible")) return;
    const box = target.getBoundingClientRect();
    show(target, box.left, box.bottom - 10);
  });
  addEventListener("keydown", (event) => event.key === "Escape" && hide());
  for (const event of ["scroll", "hashchange", "focusout"]) addEventListener(event, hide);
}
