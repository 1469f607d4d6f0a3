import { rollup, sort, sum } from "d3-array";
import { StackedBars } from "../charts/stacked_bars";
import { addSelf, classesByLane, pathFigures } from "../model/cells";
import { TimeClass, addAll, noTime } from "../model/classes";
import { RegionKind } from "../model/detail";
import type { Path } from "../model/report";
import type { Selection } from "../model/selection";
import { siteSums } from "../model/site_sums";
import type { SiteSum } from "../model/site_sums";
import { link, setting } from "../ui/address";
import { figure, visits } from "../ui/columns";
import { place, ratio, seconds } from "../ui/format";
import { Card } from "../ui/layout";
import { Table } from "../ui/table";
import { laneBar } from "./rank_charts";
import type { ViewProps } from "./shared";
import { classColour, siteColumns } from "./site_table";

interface Parallel extends SiteSum {
  /** Of all that runs in it, nested parallel regions aside. */
  classes: number[];
}

const BY_THREAD = "One region by thread";
const MOST_LANES_APART = 64;

function parallelSite(path: Path | undefined): number | undefined {
  while (path && path.site?.kind !== RegionKind.OmpParallel) path = path.parent;
  return path?.site?.id;
}

function parallelRegions(selection: Selection): Parallel[] {
  const sites = selection.get(siteSums).filter((site) => site.kind === RegionKind.OmpParallel);
  const regions = new Map(sites.map((site) => [site.id, { ...site, classes: noTime() }]));
  for (const { path, self, wait } of selection.get(pathFigures)) {
    addSelf(regions.get(parallelSite(path) ?? -1)?.classes ?? [], path, self, wait);
  }
  return [...regions.values()];
}

function lost({ classes }: Parallel): number {
  return sum(
    [TimeClass.OmpImbalance, TimeClass.OmpOverhead, TimeClass.Lock],
    (each) => classes[each],
  );
}

function ByThread({ report, selection, region }: ViewProps & { region: Parallel }) {
  const lanes = classesByLane(selection, (path) => parallelSite(path) === region.id).filter(
    ({ classes }) => sum(classes),
  );
  const isSummed = lanes.length > MOST_LANES_APART && selection.groups.length > 1;
  const byNumber = rollup(
    lanes,
    (equal) => equal.reduce((sums, each) => addAll(sums, each.classes), noTime()),
    ({ lane }) => lane.thread,
  );
  return (
    <Card
      title={BY_THREAD}
      note={`${region.name} in ${region.function} (${place(region.file, region.line) || "no line"})${isSummed ? ", summed over the ranks" : ""}. Equal compute bars mean a balanced region.`}
    >
      <StackedBars
        name={BY_THREAD}
        axis={isSummed ? "Thread" : "Rank.thread"}
        series={report.classes}
        bars={
          isSummed
            ? [...byNumber].map(([thread, parts]) => ({
                label: `Thread ${thread}`,
                tick: String(thread),
                parts,
              }))
            : lanes.map(({ lane, classes }) => laneBar(lane, classes))
        }
        format={seconds}
      />
    </Card>
  );
}

export function ParallelRegions(props: ViewProps) {
  const { report, selection } = props;
  const regions = selection.get(parallelRegions);
  // A link may name a barrier or a loop; then it is the region around that.
  const asked = parallelSite(
    report.paths.find((path) => String(path.site?.id) === setting("site")),
  );
  const chosen =
    regions.find(({ id }) => id === asked) ?? sort(regions, (region) => -lost(region))[0];
  const threads = sum(
    selection.lanes,
    (lane) => lane.group.size * (lane.last_thread - lane.thread + 1),
  );
  const part = (title: string, timeClass: TimeClass, optional = false) =>
    figure<Parallel>(title, seconds, (row) => row.classes[timeClass], { optional });
  return (
    <>
      <Card
        title="Parallel regions"
        note="Times are summed over the threads. Click a region to see them apart."
      >
        <Table<Parallel>
          name="Parallel regions"
          rows={regions}
          sortBy="Possible gain"
          firstRows={8}
          marked={(row) => row === chosen && regions.length > 1}
          columns={[
            ...siteColumns(report, "Region", ({ id }) => link({ site: id, card: BY_THREAD })),
            visits((row) => row.visits),
            figure("Time", seconds, (row) => row.time),
            part("Imbalance", TimeClass.OmpImbalance),
            part("Overhead", TimeClass.OmpOverhead),
            part("Locks", TimeClass.Lock, true),
            figure(
              "Possible gain",
              seconds,
              (row) => ratio(lost(row), selection.hasAllLanes ? report.job.run.threads : threads),
              {
                bar: classColour(report, TimeClass.OmpImbalance),
                help: "The wall time saved if its imbalance, overhead and lock waits all went away.",
              },
            ),
          ]}
        />
      </Card>
      {chosen && <ByThread {...props} region={chosen} />}
    </>
  );
}
