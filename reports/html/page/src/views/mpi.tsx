import { sum } from "d3-array";
import { TimeClass } from "../model/classes";
import { RegionKind } from "../model/detail";
import { siteSums } from "../model/site_sums";
import type { SiteSum } from "../model/site_sums";
import { figure, visits } from "../ui/columns";
import { bytes, count, percent, ratio, seconds } from "../ui/format";
import { Card, Empty, Stat } from "../ui/layout";
import { Table } from "../ui/table";
import { WaitPatterns } from "./critical_path";
import { Communicators, MpiVariables } from "./mpi_library";
import { Matrix, MessageSizes } from "./mpi_traffic";
import { Waits } from "./mpi_waits";
import type { ViewProps } from "./shared";
import { classColour, isAskedSite, siteColumns } from "./site_table";

export function MpiView(props: ViewProps) {
  const { report, selection } = props;
  const all = selection.get(siteSums).filter((site) => site.type === "MPI");
  if (!report.job.run.uses_mpi) {
    return (
      <Empty title="No MPI calls were seen">
        If the program uses MPI, start it as <code>mpiexec -n 4 waitscope run ./program</code>, and
        ask <code>waitscope doctor ./program</code> what can be measured.
      </Empty>
    );
  }
  // MPI_Init lies outside the time account, and would head the list of every short run.
  const sites = all.filter((site) => site.kind !== RegionKind.MpiLifecycle || site.wait > 0);
  const account = selection.account();
  const stat = (label: string, time: number | undefined) => (
    <Stat label={label} value={`${seconds(time)} (${percent(ratio(time, sum(account)))})`} />
  );
  return (
    <>
      <Card
        title="Call sites"
        note={`${
          report.detail.trace
            ? "A call's time and its waiting for another rank are exact, from the trace."
            : "A call's time is exact; its split into waiting for another rank and transfer is estimated."
        } The totals include workers left idle meanwhile.`}
      >
        <dl class="stats">
          {stat("Waiting", account[TimeClass.MpiWait])}
          {stat("Transfer", account[TimeClass.MpiTransfer])}
          <Stat label="Calls" value={count(sum(all, (site) => site.visits))} />
          <Stat label="Sent" value={bytes(sum(all, (site) => site.sent))} />
        </dl>
        <Table<SiteSum>
          name="MPI call sites"
          rows={sites}
          sortBy="Time"
          firstRows={10}
          marked={isAskedSite}
          columns={[
            ...siteColumns(report, "Call"),
            visits((row) => row.visits, "Calls"),
            figure("Sent", bytes, (row) => row.sent, { optional: true }),
            figure("Received", bytes, (row) => row.received, { optional: true }),
            figure("Waiting", seconds, (row) => row.wait),
            figure("Transfer", seconds, (row) => Math.max(0, row.self - row.wait)),
            figure("Time", seconds, (row) => row.self, {
              bar: (row) => {
                const split = `${100 * (ratio(row.wait, row.self) ?? 0)}%`;
                const [wait, transfer] = [TimeClass.MpiWait, TimeClass.MpiTransfer].map((each) =>
                  classColour(report, each),
                );
                return `linear-gradient(90deg, ${wait} ${split}, ${transfer} ${split})`;
              },
            }),
          ]}
        />
      </Card>
      <WaitPatterns {...props} />
      <Waits {...props} />
      <div class="pair">
        <Matrix {...props} />
        <MessageSizes {...props} />
      </div>
      <Communicators {...props} />
      <MpiVariables {...props} />
    </>
  );
}
