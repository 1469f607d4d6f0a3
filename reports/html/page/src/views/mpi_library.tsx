import { figure, text } from "../ui/columns";
import { bytes, count } from "../ui/format";
import { Card } from "../ui/layout";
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
