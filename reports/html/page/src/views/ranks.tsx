import { greatest, sort, sum } from "d3-array";
import { TimeClass } from "../model/classes";
import type { Group } from "../model/report";
import { figure, text } from "../ui/columns";
import { bytes, count, percent, ratio, seconds, signed } from "../ui/format";
import { Card } from "../ui/layout";
import { Table } from "../ui/table";
import { Placement } from "./placement";
import { AccountByRank, AccountByThread, groupLink, lanesByGroup } from "./rank_charts";
import { RankCalls } from "./rank_calls";
import type { ViewProps } from "./shared";
import { classColour } from "./site_table";
import { Spread } from "./spread";

const MOST_THREAD_BARS = 64;

function RankTable({ report, selection }: ViewProps) {
  const rows = lanesByGroup(selection).map(([group, lanes]) => ({
    group,
    classes: selection.account(lanes).map((time) => time / group.size),
  }));
  type Row = (typeof rows)[number];
  const compute = (row: Row) => row.classes[TimeClass.Compute] ?? 0;
  const mean =
    sum(rows, (row) => compute(row) * row.group.size) / sum(rows, (row) => row.group.size);
  const deviation = (row: Row) => ratio(compute(row) - mean, mean);
  const hosts = ({ hosts: all }: Group) =>
    `${report.job.run.hosts[all[0] ?? 0]}${all.length > 1 ? ` and ${all.length - 1} more` : ""}`;
  const mpi = (row: Row) =>
    sum([TimeClass.MpiWait, TimeClass.MpiTransfer], (each) => row.classes[each]);
  return (
    <Card
      title="Ranks and outliers"
      note={`Those furthest from the mean compute time come first.${report.isGrouped ? " A group shows its mean, and its largest memory." : ""}`}
    >
      <Table<Row>
        name="Ranks"
        rows={sort(rows, (row) => -Math.abs(deviation(row) ?? 0))}
        firstRows={8}
        columns={[
          text("Rank", ({ group }) => group.numbers, {
            show: ({ group }) => <a href={groupLink(group)}>{group.label}</a>,
          }),
          text("Host", ({ group }) => hosts(group), { wide: true }),
          figure(
            "Threads",
            count,
            ({ group }) =>
              1 + (greatest(group.lanes, (lane) => lane.last_thread)?.last_thread ?? 0),
          ),
          figure("Peak memory", bytes, ({ group }) => group.peak_resident_bytes),
          figure("MPI", seconds, mpi, { optional: true }),
          figure("Other losses", seconds, (row) =>
            Math.max(0, sum(row.classes) - compute(row) - mpi(row)),
          ),
          figure("Against mean", percent, deviation, {
            show: (row) => signed(percent)(deviation(row)),
          }),
          figure("Compute", seconds, compute, { bar: classColour(report, TimeClass.Compute) }),
        ]}
      />
    </Card>
  );
}

export function RanksView(props: ViewProps) {
  const { groups, lanes } = props.selection;
  const hasThreadChart =
    groups.length > 1 && lanes.length > groups.length && lanes.length <= MOST_THREAD_BARS;
  return (
    <>
      <div class="pair">
        <AccountByRank {...props} />
        {hasThreadChart && <AccountByThread {...props} />}
      </div>
      {lanes.length > 1 && <Spread {...props} />}
      <RankCalls {...props} />
      <RankTable {...props} />
      <Placement {...props} />
    </>
  );
}
