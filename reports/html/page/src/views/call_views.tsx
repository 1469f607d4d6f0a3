import { sum } from "d3-array";
import { isFound } from "../charts/flame_graph";
import { mainClass, outermost, tally, toCallers } from "../model/call_tree";
import type { Call, Share } from "../model/call_tree";
import { NEUTRAL } from "../model/classes";
import { PathKind } from "../model/detail";
import { isRunning } from "../model/function_sums";
import type { Report } from "../model/report";
import { link, setting } from "../ui/address";
import { figure, text } from "../ui/columns";
import { count, percent, ratio, seconds } from "../ui/format";
import { Stat } from "../ui/layout";
import { Table } from "../ui/table";
import { TreeTable } from "../ui/tree_table";
import type { Branch } from "../ui/tree_table";
import { functionAcrossRanks, hottestLine, sourceLink } from "./shared";
import type { ViewProps } from "./shared";
import { acrossRanks, classColour } from "./site_table";

export interface CallsProps extends ViewProps {
  /** The root first. */
  calls: Call[];
}

interface CallBranch extends Branch {
  call: Call;
  time: number;
}

const OPEN_FROM_SHARE = 0.05;

export function callColour(report: Report, share: Pick<Share, "call" | "classes">): string {
  const { call, classes } = share;
  return call.parent ? classColour(report, mainClass(classes, call.path.timeClass)) : NEUTRAL;
}

function focusLink({ name, path, key }: Call): string {
  // Among callers and callees, a construct's own code belongs to the function that holds it.
  const holder = !key.startsWith("g") && isRunning(path) && path.func?.name;
  return link({ show: "calls", focus: holder || name });
}

function branchOf(
  report: Report,
  share: Share,
  children: () => CallBranch[],
  startsOpen: boolean,
): CallBranch {
  const { call, time } = share;
  const colour = callColour(report, share);
  return {
    key: call.key,
    name: call.name,
    colour,
    href: focusLink(call),
    startsOpen,
    children,
    call,
    time,
  };
}

function whole(call: Call): Share {
  return { call, time: call.total, classes: call.classes };
}

function own(call: Call): Share {
  return { call, time: call.self, classes: call.classes };
}

function shareColumn(total: number) {
  return figure<{ time: number }>("Share", percent, (row) => ratio(row.time, total));
}

export function TopDown({ report, calls }: CallsProps) {
  const total = calls[0]?.total ?? 0;
  const search = setting("find");
  const descend = (call: Call): CallBranch =>
    branchOf(
      report,
      whole(call),
      () => call.children.map(descend),
      call.total >= OPEN_FROM_SHARE * total,
    );
  const tops = search
    ? outermost(calls[0], (call) => isFound(call.name, search))
    : (calls[0]?.children ?? []);
  return (
    <TreeTable<CallBranch>
      name="Top-down tree"
      roots={tops.map((call) => ({ ...descend(call), key: String(call.id) }))}
      total={total}
      columns={[
        figure("Visits", count, (row) => row.call.visits || null),
        figure("Self", seconds, (row) => row.call.self),
        shareColumn(total),
        figure("Total", seconds, (row) => row.time, { bar: NEUTRAL }),
      ]}
    />
  );
}

export function BottomUp({ report, calls }: CallsProps) {
  const total = calls[0]?.total ?? 0;
  const ascend = (shares: Share[]): CallBranch[] =>
    tally(shares).map((entry) =>
      branchOf(report, entry, () => ascend(toCallers(entry.parts)), false),
    );
  const leaves = calls.filter((call) => call.self > 0 && isFound(call.name, setting("find")));
  return (
    <TreeTable<CallBranch>
      name="Bottom-up tree"
      roots={ascend(leaves.map(own))}
      total={total}
      columns={[
        shareColumn(total),
        figure("Self", seconds, (row) => row.time, { bar: (row) => row.colour }),
      ]}
    />
  );
}

function Neighbours({ title, shares, total }: { title: string; shares: Share[]; total: number }) {
  if (!shares.length) return <p class="muted">No {title.toLowerCase()}s.</p>;
  return (
    <Table<Share>
      name={`${title}s`}
      rows={tally(shares)}
      sortBy="Time"
      firstRows={10}
      columns={[
        text(title, ({ call }) => call.name, {
          wide: true,
          show: ({ call }) => <a href={focusLink(call)}>{call.name}</a>,
        }),
        shareColumn(total),
        figure("Time", seconds, (row) => row.time, { bar: NEUTRAL }),
      ]}
    />
  );
}

export function CallersAndCallees({ report, selection, calls }: CallsProps) {
  const hottest = () =>
    tally(calls.filter((call) => call.path.func && call.path.kind !== PathKind.Runtime).map(own))[0]
      ?.call.name;
  const name = setting("focus") || hottest();
  const matches = calls.filter((call) => call.name === name);
  const path = matches[0]?.path;
  if (!path)
    return <p class="muted">{name ?? "The program"} has no time in this selection and grouping.</p>;

  const tops = outermost(calls[0], (call) => call.name === name);
  const total = sum(tops, (call) => call.total);
  const callees = tops.flatMap((top) => top.children).map(whole);
  // A name may stand for many sites, and then no one of them is its source.
  const sites = new Set(
    report.paths.filter((each) => each.name === path.name).map((each) => each.site),
  );
  const site =
    !isRunning(path) && (path.site?.type === "OMP" || sites.size === 1) ? path.site : undefined;
  const spread = site
    ? acrossRanks(site)
    : name === path.func?.name && functionAcrossRanks(name ?? "");
  const code = sourceLink(report, site ?? hottestLine(selection, name ?? ""));
  return (
    <>
      <h3>{name}</h3>
      <dl class="stats">
        <Stat label="Self" value={seconds(sum(matches, (call) => call.self))} />
        <Stat label="With callees" value={seconds(total)} />
        <Stat label="Share" value={percent(ratio(total, calls[0]?.total))} />
      </dl>
      <p class="links">
        {spread && <a href={spread}>Across the ranks</a>}
        {code && <a href={code}>Source</a>}
      </p>
      <div class="pair">
        <Neighbours title="Caller" shares={toCallers(tops.map(whole))} total={total} />
        <Neighbours title="Callee" shares={callees} total={total} />
      </div>
    </>
  );
}
