import { max } from "d3-array";
import { amend, go, setting } from "../ui/address";
import { span } from "../ui/format";

export interface Frame<Self> {
  id: number;
  name: string;
  total: number;
  parent: Self | undefined;
  /** Largest first. */
  children: Self[];
}

interface Props<Node> {
  /** The root first. */
  frames: Node[];
  colour: (frame: Node) => string;
  describe: (frame: Node) => string;
}

interface Box<Node> {
  frame: Node;
  left: number;
  width: number;
  depth: number;
}

const ROW_HEIGHT = 22;
const NARROWEST = 0.002;
const NARROWEST_LABELLED = 0.025;
const ROWS_PAST_LABELS = 3;

function zoomed<Node extends Frame<Node>>(frames: Node[]): Node | undefined {
  const id = setting("zoom");
  return frames.find((frame) => String(frame.id) === id && frame.total > 0) ?? frames[0];
}

export function isFound(name: string, search: string): boolean {
  return name.toLowerCase().includes(search.trim().toLowerCase());
}

export function ancestry<Node extends Frame<Node>>(frame: Node): Node[] {
  const line = [];
  for (let at: Node | undefined = frame; at; at = at.parent) line.push(at);
  return line.reverse();
}

function layOut<Node extends Frame<Node>>(focus: Node): Box<Node>[] {
  const above = ancestry(focus).map((frame, depth) => ({ frame, left: 0, width: 1, depth }));
  const boxes = above.splice(-1);
  for (const box of boxes) {
    let left = box.left;
    for (const frame of box.frame.children) {
      const width = frame.total / focus.total;
      if (!(width >= NARROWEST)) break;
      boxes.push({ frame, left, width, depth: box.depth + 1 });
      left += width;
    }
  }
  return [...above, ...boxes];
}

function neighbour<Node extends Frame<Node>>(focus: Node, key: string): Node | undefined {
  const siblings = focus.parent?.children ?? [];
  if (key === "ArrowUp") return focus.parent;
  if (key === "ArrowDown") return focus.children[0];
  if (key === "ArrowLeft") return siblings[siblings.indexOf(focus) - 1];
  if (key === "ArrowRight") return siblings[siblings.indexOf(focus) + 1];
  return key === "Escape" ? ancestry(focus)[0] : undefined;
}

export function FlameSearch() {
  return (
    <input
      type="search"
      placeholder="Find a function"
      aria-label="Find a function"
      value={setting("find")}
      onInput={(event) => amend({ find: event.currentTarget.value })}
    />
  );
}

export function FlameGraph<Node extends Frame<Node>>({ frames, colour, describe }: Props<Node>) {
  const focus = zoomed(frames);
  if (!focus?.total) return <p class="muted">Nothing in this selection.</p>;
  const all = layOut(focus);
  // One thin, deep stack must not push the rest of the view off the screen.
  const deepestLabel = max(all, (box) => (box.width >= NARROWEST_LABELLED ? box.depth : 0)) ?? 0;
  const boxes = all.filter((box) => box.depth <= deepestLabel + ROWS_PAST_LABELS);
  const focusDepth = ancestry(focus).length - 1;
  const search = setting("find");
  return (
    <div
      class="flame"
      tabIndex={0}
      role="group"
      aria-label="Flame graph. The arrow keys zoom and move; Escape shows all."
      style={{ height: ROW_HEIGHT * (1 + (max(boxes, (box) => box.depth) ?? 0)) }}
      onKeyDown={(event) => {
        const next = neighbour(focus, event.key);
        if (!next?.total) return;
        event.preventDefault();
        amend({ zoom: next.id });
      }}
    >
      {boxes.map(({ frame, left, width, depth }) => (
        <div
          class={
            search
              ? isFound(frame.name, search)
                ? "found"
                : "faded"
              : depth < focusDepth
                ? "faded"
                : ""
          }
          style={{
            left: span(left),
            width: span(width),
            top: depth * ROW_HEIGHT,
            "--fill": colour(frame),
          }}
          onMouseEnter={(event) => (event.currentTarget.dataset.tip = describe(frame))}
          onClick={() => go({ zoom: frame.id })}
        >
          {width >= NARROWEST_LABELLED && frame.name}
        </div>
      ))}
    </div>
  );
}
