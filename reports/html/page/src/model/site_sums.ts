import { pathFigures, siteTimes } from "./cells";
import type { Figures } from "./cells";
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
  const times = siteTimes(selection);
  const none = { self: 0, wait: 0, visits: 0, sent: 0, received: 0 };
  const sums = selection.report.sites.map((site) => ({
    ...site,
    ...none,
    time: times[site.id] ?? 0,
  }));
  for (const { path, self, wait, visits, sent, received } of selection.get(pathFigures)) {
    const sum = path.owner && sums[path.owner.id];
    if (!sum) continue;
    sum.self += self;
    sum.wait += wait;
    sum.visits += visits;
    sum.sent += sent;
    sum.received += received;
  }
  return sums.filter((sum) => sum.visits || sum.time);
}
