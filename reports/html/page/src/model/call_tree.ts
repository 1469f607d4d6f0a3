import { group, sum } from "d3-array";
import type { Frame } from "../charts/flame_graph";
import { baseName, place } from "../ui/format";
import { accounted, addSelf, pathFigures } from "./cells";
import { TimeClass, addAll, noTime } from "./classes";
import { PathKind } from "./detail";
import { isRunning } from "./function_sums";
import type { Path } from "./report";
import type { Selection } from "./selection";

/** "construct" is as "function", but keeps OpenMP's constructs and the user's regions apart. */
type Grouping = "construct" | "function" | "module" | "file";

export interface Call extends Frame<Call> {
  /** Equal for the calls of one function, module or file, wherever they are. */
  key: string;
  /** The first path that it stands for. */
  path: Path;
  self: number;
  /** Its self time by class. */
  classes: number[];
  visits: number;
}

function identify(path: Path, grouping: Grouping): { key: string; name: string } {
  const { site, func, name } = path;
  const isCode = path.kind === PathKind.Function;
  const isRegion = path.kind === PathKind.Region && site;
  if (grouping === "construct" || grouping === "function" || !(isCode || isRegion)) {
    if (func && (isCode || (grouping === "function" && isRunning(path))))
      return { key: `f${func.id}`, name: func.name };
    // OpenMP's constructs all have the same few names.
    const where = site?.type === "OMP" && place(site.file, site.line);
    return where ? { key: `s${site.id}`, name: `${name} (${where})` } : { key: `n${name}`, name };
  }
  if (isRegion && path.timeClass !== TimeClass.Compute) {
    return { key: `t${site.type}`, name: `(in ${site.type})` };
  }
  const whole = (grouping === "module" ? func?.module : func?.file) || `(unknown ${grouping})`;
  return { key: `g${whole}`, name: baseName(whole) };
}

/** The selection's calls from the root down; the root comes first. */
function buildTree(selection: Selection, grouping: Grouping, onlyCompute: boolean): Call[] {
  const calls = new Map<string, Call>();
  const callOfPath: Call[] = [];
  for (const figures of selection.get(pathFigures)) {
    const { path, wait, visits } = figures;
    const self = accounted(figures);
    const { key, name } = identify(path, grouping);
    const parent = path.parent && callOfPath[path.parent.id];
    const slot = `${parent?.id} ${key}`;
    const isRecursion =
      path.kind === PathKind.Function && grouping !== "module" && grouping !== "file";
    let call =
      grouping !== "construct" && !isRecursion && parent?.key === key ? parent : calls.get(slot);
    if (!call) {
      const none = { self: 0, total: 0, visits: 0, classes: noTime() };
      call = { id: path.id, key, name, path, parent, children: [], ...none };
      calls.set(slot, call);
    }
    callOfPath.push(call);
    call.visits += grouping === "construct" ? visits : 0;
    if (onlyCompute && path.timeClass !== TimeClass.Compute) continue;
    addSelf(call.classes, path, onlyCompute ? self - wait : self, onlyCompute ? 0 : wait);
  }

  const all = [...calls.values()];
  const [root] = all;
  if (root) {
    const unplaced = { id: callOfPath.length, key: "unplaced", name: "[not placed by a sample]" };
    all.push({ ...root, ...unplaced, parent: root, children: [], visits: 0 });
    root.classes = noTime();
  }
  for (const call of [...all].reverse()) {
    call.self = sum(call.classes);
    call.total += call.self;
    call.children.sort((a, b) => b.total - a.total);
    if (!call.parent || call.total <= 0) continue;
    call.parent.total += call.total;
    call.parent.children.push(call);
  }
  return all.filter((call) => call.total > 0 || !call.parent);
}

function keptTrees(): Map<string, Call[]> {
  return new Map();
}

export function callTree(selection: Selection, grouping: Grouping, onlyCompute: boolean): Call[] {
  const kept = selection.get(keptTrees);
  const key = `${grouping} ${onlyCompute}`;
  const tree = kept.get(key) ?? buildTree(selection, grouping, onlyCompute);
  kept.set(key, tree);
  return tree;
}

/** The calls that `matches` picks and that no other such call encloses, so that none counts twice. */
export function outermost(root: Call | undefined, matches: (call: Call) => boolean): Call[] {
  const found = [];
  const pending = root ? [root] : [];
  for (const call of pending) {
    if (matches(call)) found.push(call);
    else for (const child of call.children) pending.push(child);
  }
  return found;
}

/** Some time, and the call that it is traced to. */
export interface Share {
  call: Call;
  time: number;
  classes: number[];
}

/** Shares with one key, added up; the largest first. */
export function tally(shares: Share[]): (Share & { parts: Share[] })[] {
  return [...group(shares, (share) => share.call.key).values()]
    .map((parts) => ({
      call: (parts[0] as Share).call,
      time: sum(parts, (part) => part.time),
      classes: parts.reduce((sums, part) => addAll(sums, part.classes), noTime()),
      parts,
    }))
    .sort((a, b) => b.time - a.time);
}

/** The same shares, traced one step further to their callers. */
export function toCallers(shares: Share[]): Share[] {
  return shares.flatMap((share) =>
    share.call.parent?.parent ? [{ ...share, call: share.call.parent }] : [],
  );
}

export function mainClass(classes: number[], otherwise: TimeClass): TimeClass {
  const most = Math.max(...classes);
  return most > 0 ? classes.indexOf(most) : otherwise;
}
