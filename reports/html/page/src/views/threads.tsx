import { Columns } from "../charts/columns";
import { TimeClass } from "../model/classes";
import type { LockWait } from "../model/resources";
import { figure, text } from "../ui/columns";
import { count, counted, place, seconds } from "../ui/format";
import { Card, Empty } from "../ui/layout";
import { Table } from "../ui/table";
import { sourceColumn } from "./shared";
import type { ViewProps } from "./shared";
import { classColour } from "./site_table";

export function Concurrency({ report }: ViewProps) {
  const { concurrency } = report.job;
  if (!concurrency) {
    return (
      <Empty title="Busy threads were not counted">
        This needs a program with several threads, and the defaults of <code>WAITSCOPE_PROBES</code>{" "}
        and <code>WAITSCOPE_SAMPLING</code>.
      </Empty>
    );
  }
  return (
    <Card
      title="Busy threads"
      note="How long an average rank had this many threads computing at once. Further right is better."
      wholeJob
    >
      <Columns
        name="Busy threads"
        axis="Threads computing at once"
        series={[{ label: "Wall time", colour: classColour(report, TimeClass.Compute) }]}
        bars={concurrency.map(({ busy_threads: busy, wall_s }) => ({
          label: counted(busy, "busy thread"),
          tick: String(busy),
          parts: [wall_s],
        }))}
        format={seconds}
      />
    </Card>
  );
}

export function LockHolders({ report }: ViewProps) {
  const locks = report.job.locks?.filter((lock) => lock.holder ?? lock.lock);
  if (!locks?.length) return null;
  return (
    <Card
      title="Who held the lock"
      note="Waits for the program's own locks, by the place that had taken them."
      wholeJob
    >
      <Table<LockWait>
        name="Lock holders"
        rows={locks}
        sortBy="Waiting"
        firstRows={6}
        columns={[
          text("Lock", (row) => `${row.kind} ${row.lock ?? ""}`),
          text("Waiter", (row) => row.function),
          sourceColumn(report),
          text(
            "Holder",
            ({ holder }) => holder && `${holder.function} ${place(holder.file, holder.line)}`,
            { wide: true },
          ),
          figure("Waits", count, (row) => row.waits),
          figure("Longest", seconds, (row) => row.longest_wait_s),
          figure("Waiting", seconds, (row) => row.wait_s, {
            bar: classColour(report, TimeClass.Lock),
          }),
        ]}
      />
    </Card>
  );
}
