import type { ComponentChildren } from "preact";
import { link, setting } from "./address";

interface CardProps {
  title: string;
  /** How to read it. */
  note?: ComponentChildren;
  tools?: ComponentChildren;
  /** Its figures cannot follow the selection. */
  wholeJob?: boolean;
  children: ComponentChildren;
}

export function Card({ title, note, tools, wholeJob, children }: CardProps) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {wholeJob && <span class="tag whole-job">Whole job, not the selection</span>}
          {note && <p class="muted">{note}</p>}
        </div>
        {tools && <div class="tools">{tools}</div>}
      </header>
      {children}
    </section>
  );
}

/** Stands in for a card that has no data, and says how to get it. */
export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="card empty" aria-label={title}>
      <h2>{title}</h2>
      <p class="muted">{children}</p>
    </section>
  );
}

export function Stat({ label, value, help }: { label: string; value: string; help?: string }) {
  return (
    <div class="stat" data-tip={help}>
      <dt>{label}</dt>
      <dd>{value}</dd>
    </div>
  );
}

export function Swatch({ colour }: { colour: string }) {
  return <i class="swatch" style={{ background: colour }} />;
}

export function Legend({ items }: { items: { label: string; colour: string }[] }) {
  return (
    <ul class="legend">
      {items.map((item) => (
        <li>
          <Swatch colour={item.colour} />
          {item.label}
        </li>
      ))}
    </ul>
  );
}

/** The option that the address holds under `name`; the first is the default. */
export function chosen<Key extends string>(name: string, options: Record<Key, string>): Key {
  const keys = Object.keys(options) as Key[];
  return keys.find((key) => key === setting(name)) ?? (keys[0] as Key);
}

export function Choice(props: { name: string; label: string; options: Record<string, string> }) {
  const current = chosen(props.name, props.options);
  return (
    <div class="choice" role="group" aria-label={props.label}>
      {Object.entries(props.options).map(([key, label]) => (
        <a href={link({ [props.name]: key })} aria-current={key === current || undefined}>
          {label}
        </a>
      ))}
    </div>
  );
}

export function Notices({ notices }: { notices: string[] }) {
  if (!notices.length) return null;
  return (
    <ul class="notices" aria-label="Notices">
      {notices.map((notice) => (
        <li>{notice}</li>
      ))}
    </ul>
  );
}
