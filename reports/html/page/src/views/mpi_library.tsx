import { sort } from "d3-array";
import type { MpiControl, MpiValue } from "../model/resources";
import { figure, text } from "../ui/columns";
import { bytes, compact, count, place } from "../ui/format";
import { Card, Empty } from "../ui/layout";
import { Table } from "../ui/table";
import type { ViewProps } from "./shared";

export function Communicators({ report }: ViewProps) {
  const rows = report.job.communicators;
  if (!rows?.length) return null;
  return (
    <Card title="Communicators" note="Counts are summed over the members." wholeJob>
      <Table<(typeof rows)[number]>
        name="Communicators"
        rows={rows}
        firstRows={6}
        columns={[
          text("Communicator", (row) => row.name, { wide: true }),
          text("Created by", (row) => row.created_by, { optional: true }),
          figure("Ranks", count, (row) => row.size),
          figure("Collectives", count, (row) => row.collectives),
          figure("Sent in them", bytes, (row) => row.collective_bytes_sent),
          figure("Messages", count, (row) => row.messages),
          figure("Sent in messages", bytes, (row) => row.bytes),
        ]}
      />
    </Card>
  );
}

export function MpiVariables({ report }: ViewProps) {
  const { controls, values } = report.job.mpi_t;
  return (
    <>
      {values?.length ? (
        <Card title="MPI_T values" note="What the MPI library counts about itself." wholeJob>
          <Table<MpiValue>
            name="MPI_T values"
            rows={values}
            firstRows={8}
            columns={[
              text("Name", (row) => row.name, { wide: true }),
              text("Description", (row) => row.description, { wide: true }),
              text(
                "Mostly in",
                ({ sites: [site] }) => site && `${site.name} ${place(site.file, site.line)}`,
                { optional: true },
              ),
              figure("Total", compact, (row) => row.total),
              figure("Most", compact, (row) => row.most),
              text("On rank", (row) => row.most_rank),
            ]}
          />
        </Card>
      ) : (
        <Empty title="No MPI_T values">
          Queue lengths and the like need <code>WAITSCOPE_MPIT=auto</code> and an MPI that offers
          them, such as Open MPI or an MPICH built with <code>--enable-mpit-pvars</code>.
        </Empty>
      )}
      {controls.length > 0 && (
        <Card
          title="MPI's settings"
          note="The MPI_T control variables that matter, and those that you set."
        >
          <Table<MpiControl>
            name="MPI's settings"
            rows={sort(controls, (row) => !row.set_by_user)}
            firstRows={6}
            columns={[
              text("Name", (row) => row.name, { wide: true }),
              text("Value", (row) => row.value),
              text("Set by", (row) => (row.set_by_user ? "you" : ""), { optional: true }),
              text("Description", (row) => row.description, { wide: true }),
            ]}
          />
        </Card>
      )}
    </>
  );
}
