import { group } from "d3-array";
import type { Bar } from "../charts/series";
import { StackedBars } from "../charts/stacked_bars";
import { runsText } from "../model/numbers_list";
import type { Group, Lane } from "../model/report";
import type { Selection } from "../model/selection";
import { link } from "../ui/address";
import { seconds } from "../ui/format";
import { Card } from "../ui/layout";
import { laneLabel } from "./shared";
import type { ViewProps } from "./shared";

export function groupLink(each: Group): string {
  return link({ ranks: runsText(each.runs.slice(0, 1)) }, "ranks");
}

export function lanesByGroup(selection: Selection): [Group, Lane[]][] {
  return [...group(selection.lanes, (lane) => lane.group)];
}

/** A bar with the mean over the group's ranks. */
export function groupBar(each: Group, parts: number[]): Bar {
  return {
    label: each.label,
    tick: String(each.runs[0]?.[0]),
    parts: parts.map((part) => part / each.size),
    href: () => groupLink(each),
    flagged: each.is_outlier,
  };
}

export function laneBar(lane: Lane, parts: number[]): Bar {
  const bar = groupBar(lane.group, parts);
  return {
    ...bar,
    label: laneLabel(lane),
    tick: `${bar.tick}.${lane.thread}`,
    href: () =>
      link({ ranks: runsText(lane.group.runs.slice(0, 1)), threads: lane.thread }, "ranks"),
  };
}

export const GROUPED_NOTE = "A bar is the mean of neighbouring ranks, or one outlier (▼).";

export function AccountByThread({ report, selection }: ViewProps) {
  return (
    <Card title="Time by thread" note="Click one to select it.">
      <StackedBars
        name="Time by thread"
        axis="Rank.thread"
        series={report.classes}
        bars={selection.lanes.map((lane) => laneBar(lane, selection.account([lane])))}
        format={seconds}
      />
    </Card>
  );
}

export function AccountByRank(props: ViewProps) {
  const { report, selection } = props;
  if (selection.groups.length === 1) return <AccountByThread {...props} />;
  return (
    <Card
      title="Time by rank"
      note={
        report.isGrouped ? GROUPED_NOTE : "Summed over each rank's threads. Click one to select it."
      }
    >
      <StackedBars
        name="Time by rank"
        axis="Rank"
        series={report.classes}
        bars={lanesByGroup(selection).map(([each, lanes]) =>
          groupBar(each, selection.account(lanes)),
        )}
        format={seconds}
      />
    </Card>
  );
}
