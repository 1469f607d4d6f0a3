import { addTo, noTime, waitingClass } from "./classes";
import { RegionKind } from "./detail";
import type { Lane, Path } from "./report";
import type { Selection } from "./selection";
import { NANOSECOND, Unpacker } from "./unpack";

export interface Figures {
  self: number;
  wait: number;
  visits: number;
  sent: number;
  received: number;
}

const STRIDE = 6;
const unpacked = new WeakMap<Lane, Float64Array>();

/** Path, self, wait, visits, sent and received, again and again. */
function cellsOf(lane: Lane): Float64Array {
  let cells = unpacked.get(lane);
  if (cells) return cells;
  const flat = [];
  const numbers = new Unpacker(lane.paths);
  for (let path = 0; numbers.hasMore;) {
    flat.push((path += numbers.next()), numbers.next() * NANOSECOND, numbers.next() * NANOSECOND);
    flat.push(numbers.next(), numbers.next(), numbers.next());
  }
  unpacked.set(lane, (cells = Float64Array.from(flat)));
  return cells;
}

/** Each path's figures in the selection; zeros for a path outside its user region. */
export function pathFigures(selection: Selection): (Figures & { path: Path })[] {
  const { paths } = selection.report;
  const sums = new Float64Array(paths.length * STRIDE);
  for (const lane of selection.lanes) {
    const cells = cellsOf(lane);
    for (let at = 0; at < cells.length; at += STRIDE) {
      const first = (cells[at] ?? 0) * STRIDE;
      for (let part = 1; part < STRIDE; part++) {
        sums[first + part] = (sums[first + part] ?? 0) + (cells[at + part] ?? 0);
      }
    }
  }
  return paths.map((path) => {
    const of = (part: number) => (selection.includes(path) && sums[path.id * STRIDE + part]) || 0;
    return { path, self: of(1), wait: of(2), visits: of(3), sent: of(4), received: of(5) };
  });
}

/** For each selected lane, the self time of the paths that `counts` picks, by class. */
export function classesByLane(selection: Selection, counts: (path: Path) => boolean) {
  const picked = selection.report.paths.map(
    (path) => selection.includes(path) && counts(path) && path,
  );
  return selection.lanes.map((lane) => {
    const cells = cellsOf(lane);
    const classes = noTime();
    for (let at = 0; at < cells.length; at += STRIDE) {
      const path = picked[cells[at] ?? 0];
      if (path) addSelf(classes, path, cells[at + 1] ?? 0, cells[at + 2] ?? 0);
    }
    return { lane, classes };
  });
}

/** The self time without that of starting and ending MPI, which lies outside the time account. */
export function accounted({ path, self, wait }: Figures & { path: Path }): number {
  return path.owner?.kind === RegionKind.MpiLifecycle ? wait : self;
}

export function addSelf(classes: number[], path: Path, self: number, wait: number): void {
  addTo(classes, path.timeClass, Math.max(0, self - wait));
  addTo(classes, waitingClass(path.timeClass), wait);
}

/**
 * Each site's time with nested regions, on the threads that were in it: a worker's paths lie under
 * regions that only the primary thread entered. Recursion counts once.
 */
export function siteTimes(selection: Selection): Float64Array {
  const { paths, sites } = selection.report;
  const times = new Float64Array(sites.length);
  const lastLaneIn = new Int32Array(paths.length).fill(-1);
  const lastCellOf = new Int32Array(sites.length).fill(-1);
  let cell = 0;
  selection.lanes.forEach((lane, laneIndex) => {
    const cells = cellsOf(lane);
    for (let at = 0; at < cells.length; at += STRIDE, cell++) {
      const path = paths[cells[at] ?? 0];
      if (!path) continue;
      lastLaneIn[path.id] = laneIndex;
      if (!selection.includes(path)) continue;
      for (let above: Path | undefined = path; above; above = above.outerSitePath) {
        const id = above.site?.id;
        if (id === undefined || lastLaneIn[above.id] !== laneIndex || lastCellOf[id] === cell)
          continue;
        lastCellOf[id] = cell;
        times[id] = (times[id] ?? 0) + (cells[at + 1] ?? 0);
      }
    }
  });
  return times;
}
