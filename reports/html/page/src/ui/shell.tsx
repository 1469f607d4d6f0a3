import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

function switchTheme(): void {
  const root = document.documentElement;
  const isDark = getComputedStyle(root).colorScheme === "dark";
  root.dataset.theme = isDark ? "light" : "dark";
}

interface Props {
  title: string;
  facts: string[];
  navigation?: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of every kind of page. */
export function Shell({ title, facts, navigation, children }: Props) {
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => void (document.title = `${title} · Waitscope`), [title]);
  return (
    <>
      <header class="masthead">
        <button class="skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <div class="page identity">
          <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
            <path d="M2 5h20M2 12h8M2 19h13" stroke="var(--compute)" />
            <path d="M11.5 12H22M16.5 19H22" stroke="var(--mpi-wait)" />
          </svg>
          <span class="brand">Waitscope</span>
          <h1 data-tip-if-cut={title}>{title}</h1>
          <ul class="facts">
            {facts.map((fact) => (
              <li>{fact}</li>
            ))}
          </ul>
          <button class="theme" onClick={switchTheme} aria-label="Switch between light and dark">
            <svg viewBox="0 0 16 16" aria-hidden="true">
              <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
              <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
            </svg>
          </button>
        </div>
        {navigation}
      </header>
      <main class="page" ref={main} tabIndex={-1}>
        {children}
      </main>
    </>
  );
}
