import { pathFigures } from "./cells";
import { TimeClass } from "./classes";
import { PathKind } from "./detail";
import type { Func, Path } from "./report";
import type { Selection } from "./selection";

export interface FunctionSum extends Func {
  self: number;
  /** With its callees; recursion counts once. */
  total: number;
}

/** Whether the program's own code runs in a path's self time, waits for locks aside. */
export function isRunning({ timeClass, kind }: Path): boolean {
  return (
    timeClass === TimeClass.Compute && (kind === PathKind.Function || kind === PathKind.Region)
  );
}

/** Each function's compute time in the selection, and a row for the time off the processor. */
export function functionSums(selection: Selection): FunctionSum[] {
  if (!selection.report.job.sampling) return [];
  const sums = new Map<Func, FunctionSum & { lastCounted: number }>();
  const away = { id: -1, name: "", module: "", file: "", line: 0, self: 0, total: 0 };
  for (const { path, self, wait } of selection.get(pathFigures)) {
    if (path.kind === PathKind.OffProcessor) {
      away.name = path.name;
      away.self = away.total += self;
    }
    if (!isRunning(path) || self <= wait) continue;
    for (let at: Path | undefined = path; at; at = at.parent) {
      if (!at.func) continue;
      const sum = sums.get(at.func) ?? { ...at.func, self: 0, total: 0, lastCounted: -1 };
      sums.set(at.func, sum);
      if (sum.lastCounted === path.id) continue;
      sum.lastCounted = path.id;
      sum.total += self - wait;
      if (at === path) sum.self += self - wait;
    }
  }
  return [...sums.values(), ...(away.self ? [away] : [])];
}
