import { pathFigures } from "./cells";
import type { Figures } from "./cells";
import { addTo } from "./classes";
import type { Path, Site } from "./report";
import type { Selection } from "./selection";

export interface SiteSum extends Site, Figures {
  /** With nested regions; recursion counts once. */
  time: number;
}

export function liesUnder(path: Path | undefined, matches: (path: Path) => boolean): boolean {
  for (let at = path; at; at = at.parent) if (matches(at)) return true;
  return false;
}

/** The regions that the selection entered. */
export function siteSums(selection: Selection): SiteSum[] {
  const none = { time: 0, self: 0, wait: 0, visits: 0, sent: 0, received: 0 };
  const sums = selection.report.sites.map((site) => ({ ...site, ...none }));
  const figures = selection.get(pathFigures);
  const totals = new Float64Array(figures.length);
  for (const { path, self, wait, visits, sent, received } of [...figures].reverse()) {
    addTo(totals, path.id, self);
    const total = totals[path.id] ?? 0;
    if (path.parent) addTo(totals, path.parent.id, total);
    const sum = path.owner && sums[path.owner.id];
    if (!sum) continue;
    sum.self += self;
    sum.wait += wait;
    sum.visits += visits;
    sum.sent += sent;
    sum.received += received;
    if (path.site && !liesUnder(path.parent, ({ site }) => site === path.site)) sum.time += total;
  }
  return sums.filter((sum) => sum.visits || sum.time);
}
