import { HeatMap } from "../charts/heat_map";
import { TimeClass } from "../model/classes";
import type { Job } from "../model/job";
import { link } from "../ui/address";
import { figure, text } from "../ui/columns";
import { seconds } from "../ui/format";
import { Card, Empty } from "../ui/layout";
import { Table } from "../ui/table";
import { sourceColumn } from "./shared";
import type { ViewProps } from "./shared";
import { classColour } from "./site_table";

type Wait = Job["waits"][number];

const FEWEST_RANKS_FOR_MAP = 3;

function rankColumn(title: string, rank: (wait: Wait) => number) {
  return text<Wait>(title, rank, {
    show: (wait) => <a href={link({ ranks: rank(wait) }, "hotspots")}>Rank {rank(wait)}</a>,
  });
}

export function Waits({ report, selection }: ViewProps) {
  const waits = report.job.waits.filter(
    ({ waiter, late }) => selection.includesRank(waiter) || selection.includesRank(late),
  );
  if (!waits.length) {
    return (
      <Empty title="Who waits for whom">
        No waiting in this selection could be traced to another rank.
      </Empty>
    );
  }
  const ranks = [...new Set(waits.flatMap(({ waiter, late }) => [waiter, late]))].sort(
    (a, b) => a - b,
  );
  const position = new Map(ranks.map((rank, index) => [rank, index]));
  return (
    <Card
      title="Who waits for whom"
      note="The largest waits of the selected ranks, or for them, over the whole run. Click a rank for its hotspots."
    >
      <div class={ranks.length >= FEWEST_RANKS_FOR_MAP ? "beside-map" : undefined}>
        <Table<Wait & Wait["site"]>
          name="Waits"
          rows={waits.map((wait) => ({ ...wait.site, ...wait }))}
          sortBy="Waited"
          firstRows={8}
          columns={[
            rankColumn("Waiting", (wait) => wait.waiter),
            rankColumn("For", (wait) => wait.late),
            text("In", (wait) => wait.site.name, { wide: true }),
            sourceColumn(report),
            figure("Waited", seconds, (wait) => wait.wait_s, {
              bar: classColour(report, TimeClass.MpiWait),
            }),
          ]}
        />
        {ranks.length >= FEWEST_RANKS_FOR_MAP && (
          <HeatMap
            id="waits"
            name="Who waits for whom"
            labels={ranks.map(String)}
            rowTitle="Waiting rank"
            columnTitle="Late rank"
            cells={waits.map((wait) => ({
              row: position.get(wait.waiter) ?? 0,
              column: position.get(wait.late) ?? 0,
              value: wait.wait_s,
            }))}
            format={seconds}
          />
        )}
      </div>
    </Card>
  );
}
