import { useEffect, useState } from "preact/hooks";

/** The part after "#": a view and its settings, as in "#hotspots?ranks=0-3&find=flux". */
interface Address {
  view: string;
  settings: URLSearchParams;
}

export type Changes = Record<string, string | number | null | undefined>;

/** The selection follows the reader from view to view; other settings belong to one view. */
const SHARED_SETTINGS = ["ranks", "threads", "region"];
const CHANGED = "hashchange";

export function address(): Address {
  const [view = "", ...query] = location.hash.slice(1).split("?");
  return { view, settings: new URLSearchParams(query.join("?")) };
}

export function setting(name: string): string {
  return address().settings.get(name) ?? "";
}

/** The address with `changes` made, in `view` if that is given. An empty value removes a setting. */
export function link(changes: Changes, view?: string): string {
  const { view: current, settings } = address();
  if (view !== undefined) {
    for (const name of [...settings.keys()]) {
      if (!SHARED_SETTINGS.includes(name)) settings.delete(name);
    }
  }
  for (const [name, value] of Object.entries(changes)) {
    if (value == null || value === "") settings.delete(name);
    else settings.set(name, String(value));
  }
  const query = settings.toString();
  return `#${view ?? current}${query && "?"}${query}`;
}

export function go(changes: Changes, view?: string): void {
  location.hash = link(changes, view);
}

/** As go(), with no step for the back button: for typing. */
export function amend(changes: Changes): void {
  location.replace(link(changes));
}

export function useAddress(): Address {
  const [, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    addEventListener(CHANGED, update);
    update();
    return () => removeEventListener(CHANGED, update);
  }, []);
  return address();
}
