import { TimeClass, addTo, noTime } from "./classes";
import { accounted, addSelf, pathFigures } from "./cells";
import type { Selection } from "./selection";
import { NANOSECOND, Unpacker } from "./unpack";

export interface Line {
  file: string;
  line: number;
  function: string;
  /** The regions whose site it is. */
  calls: Set<string>;
  classes: number[];
}

export function lineKey(file: string, line: number): string {
  return `${line} ${file}`;
}

/** The compute that samples found on each line, and the other time of the regions that it enters. */
export function lineSums(selection: Selection): Map<string, Line> {
  const { paths, detail } = selection.report;
  const lines = new Map<string, Line>();
  const lineAt = (file: string, line: number, holder: string) => {
    const key = lineKey(file, line);
    let found = lines.get(key);
    if (!found) {
      found = { file, line, function: holder, calls: new Set(), classes: noTime() };
      lines.set(key, found);
    }
    return found;
  };

  for (const lane of selection.lanes) {
    for (const numbers = new Unpacker(lane.lines); numbers.hasMore;) {
      const [path, file] = [paths[numbers.next()], detail.files[numbers.next()] ?? ""];
      const [line, self] = [numbers.next(), numbers.next() * NANOSECOND];
      if (!path || !selection.includes(path)) continue;
      addTo(lineAt(file, line, path.func?.name ?? "").classes, TimeClass.Compute, self);
    }
  }
  for (const figures of selection.get(pathFigures)) {
    const { path, wait } = figures;
    const site = path.owner;
    const lost = path.timeClass === TimeClass.Compute ? wait : accounted(figures);
    if (!site?.file || !site.line || lost <= 0) continue;
    const line = lineAt(site.file, site.line, site.function);
    line.calls.add(site.name);
    addSelf(line.classes, path, lost, wait);
  }
  return lines;
}
