import { sum } from "d3-array";
import type { Series } from "../charts/series";
import { baseName } from "../ui/format";
import { colourOf } from "./classes";
import type { TimeClass } from "./classes";
import { PathKind } from "./detail";
import type { Detail, GroupData, LaneData, Vocabulary } from "./detail";
import type { Job, Region } from "./job";
import { named, runsLabel } from "./numbers_list";
import { Unpacker } from "./unpack";

export interface Site {
  id: number;
  type: string;
  kind: number;
  name: string;
  function: string;
  file: string;
  line: number;
  /** Its figures for the whole job. */
  whole: Region | undefined;
}

export interface Func {
  id: number;
  name: string;
  module: string;
  file: string;
  line: number;
}

export interface Path {
  id: number;
  parent: Path | undefined;
  kind: PathKind;
  name: string;
  timeClass: TimeClass;
  /** For a region, the function that holds its site. */
  func: Func | undefined;
  site: Site | undefined;
  /** The innermost site at or above it, whose self time this path's is part of. */
  owner: Site | undefined;
  /** The nearest path above it that has a site. */
  outerSitePath: Path | undefined;
  /** The user regions that it lies in. */
  userRegions: number[];
}

export interface Group extends GroupData {
  id: number;
  size: number;
  /** "0–255" */
  numbers: string;
  /** "Ranks 0–255" */
  label: string;
}

export interface Lane extends LaneData {
  group: Group;
}

/** The page's data, with its indices resolved. */
export interface Report {
  job: Job;
  detail: Detail;
  words: Vocabulary;
  classes: Series[];
  sites: Site[];
  paths: Path[];
  groups: Group[];
  lanes: Lane[];
  isGrouped: boolean;
}

const OWN_NAMES = new Map([
  [PathKind.Root, "all threads"],
  [PathKind.OffProcessor, "[off the processor]"],
  [PathKind.Pool, "[small paths]"],
]);

function resolvePaths(detail: Detail, sites: Site[]): Path[] {
  const functions = new Map<number, Func>();
  for (const [id, name, module, file, line] of detail.functions) {
    const moduleName = baseName(detail.modules[module] ?? "");
    functions.set(id, { id, name, module: moduleName, file: detail.files[file] ?? "", line });
  }
  const paths: Path[] = [];
  for (const numbers = new Unpacker(detail.paths); numbers.hasMore;) {
    const index = () => numbers.next() - 1;
    const [parent, timeClass, kind] = [paths[index()], numbers.next(), index()];
    const [func, site, userRegion] = [functions.get(index()), sites[index()], index()];
    const outer = parent?.userRegions ?? [];
    paths.push({
      id: paths.length,
      parent,
      kind,
      name: OWN_NAMES.get(kind) ?? (kind === PathKind.Region ? site : func)?.name ?? "[unknown]",
      timeClass,
      func,
      site,
      owner: site ?? (kind === PathKind.Pool ? undefined : parent?.owner),
      outerSitePath: parent?.site ? parent : parent?.outerSitePath,
      userRegions: userRegion < 0 || outer.includes(userRegion) ? outer : [...outer, userRegion],
    });
  }
  return paths;
}

export function resolve(job: Job, detail: Detail, words: Vocabulary): Report {
  const wholes = new Map(job.regions.map((region) => [region.id, region]));
  const sites = detail.sites.map(([type, kind, name, holder, fileId, line], id) => {
    const file = detail.files[fileId] ?? "";
    return { id, type, kind, name, function: holder, file, line, whole: wholes.get(id) };
  });
  const groups = detail.groups.map((group, id) => ({
    ...group,
    id,
    size: sum(group.runs, ([first, last]) => last - first + 1),
    numbers: runsLabel(group.runs),
    label: named("Rank", group.runs),
  }));
  return {
    job,
    detail,
    words,
    classes: words.classes.map(({ key, label }) => ({ label, colour: colourOf(key) })),
    sites,
    paths: resolvePaths(detail, sites),
    groups,
    lanes: groups.flatMap((group) => group.lanes.map((lane) => ({ ...lane, group }))),
    isGrouped: groups.some((group) => group.size > 1),
  };
}
