import { PowerHistogram } from "../charts/histogram";
import { NEUTRAL, TimeClass } from "../model/classes";
import { RegionKind } from "../model/detail";
import { siteSums } from "../model/site_sums";
import type { SiteSum } from "../model/site_sums";
import { figure, text, visits } from "../ui/columns";
import type { Column } from "../ui/columns";
import { count, ratio, seconds } from "../ui/format";
import { Card, Empty } from "../ui/layout";
import { Table } from "../ui/table";
import { ParallelRegions } from "./openmp_regions";
import type { ViewProps } from "./shared";
import { classColour, isAskedSite, siteColumns } from "./site_table";
import { Concurrency, LockHolders } from "./threads";

function Sites(
  props: ViewProps & { title: string; note: string; rows: SiteSum[]; columns: Column<SiteSum>[] },
) {
  const { report, title, note, rows, columns } = props;
  if (!rows.length) return null;
  return (
    <Card title={title} note={note}>
      <Table<SiteSum>
        name={title}
        rows={rows}
        sortBy={columns.at(-1)?.title}
        firstRows={6}
        marked={isAskedSite}
        columns={[...siteColumns(report, "Construct"), visits((row) => row.visits), ...columns]}
      />
    </Card>
  );
}

function NoOpenMp({ report }: ViewProps) {
  return report.job.run.measured.openmp ? (
    <Empty title="No parallel regions">
      The program opened none. To use OpenMP, build with <code>-fopenmp</code> and set{" "}
      <code>OMP_NUM_THREADS</code>.
    </Empty>
  ) : (
    <Empty title="OpenMP was not measured">
      Its runtime has no tool interface, or that was turned off.{" "}
      <code>waitscope doctor ./program</code> gives the remedy.
    </Empty>
  );
}

export function OpenMpView(props: ViewProps) {
  const { report, selection } = props;
  const sites = selection.get(siteSums);
  const ofKind = (kind: RegionKind) => sites.filter((site) => site.kind === kind);
  // These exist only for the whole job, and would mislead beside a selection's figures.
  const whole = (row: SiteSum) => (selection.isWholeJob ? row.whole : undefined);
  const optional = { optional: true };
  const taskSizes = report.sites.flatMap((site) => site.whole?.task_sizes ?? []);
  return (
    <>
      {report.job.run.uses_openmp ? <ParallelRegions {...props} /> : <NoOpenMp {...props} />}
      <Sites
        {...props}
        title="Loops and other work"
        note="GCC's static loops raise no event, and show only as their parallel region."
        rows={ofKind(RegionKind.OmpWork)}
        columns={[
          text("Schedule", (row) => row.whole?.schedule, optional),
          figure("Iterations", count, (row) => whole(row)?.iterations, optional),
          figure("Chunks", count, (row) => whole(row)?.chunks, optional),
          figure("Time", seconds, (row) => row.time, { bar: NEUTRAL }),
        ]}
      />
      <Sites
        {...props}
        title="Barriers"
        note="Also waits for tasks. Tasks that run meanwhile count as work."
        rows={ofKind(RegionKind.OmpBarrier)}
        columns={[
          figure("Overhead", seconds, (row) => Math.max(0, row.self - row.wait)),
          figure("Waiting", seconds, (row) => row.wait, {
            bar: classColour(report, TimeClass.OmpImbalance),
          }),
        ]}
      />
      <Sites
        {...props}
        title="Tasks"
        note="By the site that creates them. A task under a few microseconds costs more than it does."
        rows={ofKind(RegionKind.OmpTask)}
        columns={[
          figure("Self for each", seconds, (row) => ratio(row.self, row.visits)),
          figure("Self", seconds, (row) => row.self, {
            bar: classColour(report, TimeClass.Compute),
          }),
        ]}
      />
      {taskSizes.length > 0 && (
        <Card
          title="Task sizes"
          note="Tasks by their own time, without waits and the tasks that ran inside them."
          wholeJob
        >
          <PowerHistogram
            name="Task sizes"
            axis="At least this long"
            colour={classColour(report, TimeClass.Compute)}
            buckets={taskSizes.map((each) => ({
              power: Math.round(Math.log2(each.least_s * 1e9)),
              count: each.count,
            }))}
            label={(power) => seconds(2 ** power * 1e-9)}
          />
        </Card>
      )}
      <Sites
        {...props}
        title="Locks and waits"
        note="OpenMP's critical sections and locks, and waits for mutexes, conditions and joins."
        rows={sites.filter((site) => site.kind === RegionKind.OmpLock || site.type === "PTHREAD")}
        columns={[
          figure("Contended", count, (row) => whole(row)?.contended, optional),
          figure("Held", seconds, (row) => whole(row)?.hold_time_s, optional),
          figure("Waiting", seconds, (row) => row.wait, {
            bar: classColour(report, TimeClass.Lock),
          }),
        ]}
      />
      <LockHolders {...props} />
      <Concurrency {...props} />
    </>
  );
}
