import { NEUTRAL } from "../model/classes";
import { overlaps, runsOf, runsText } from "../model/numbers_list";
import type { HostPlacement, ThreadPlacement } from "../model/resources";
import { figure, text } from "../ui/columns";
import { count, seconds } from "../ui/format";
import { Card, Empty } from "../ui/layout";
import { Table } from "../ui/table";
import type { ViewProps } from "./shared";

function sharing(host: HostPlacement): string {
  if (host.oversubscribed) return "More threads than cores for them";
  return host.overlaps ? "Threads may meet on a core" : "Each thread has its own cores";
}

export function Placement({ report, selection }: ViewProps) {
  const { placement, run } = report.job;
  if (!placement)
    return (
      <Empty title="No placement">This profile does not say which cores the threads had.</Empty>
    );
  const threads = placement.threads.filter(
    ({ rank, thread }) =>
      selection.hasAllLanes ||
      selection.lanes.some(
        (lane) =>
          lane.thread <= thread &&
          thread <= lane.last_thread &&
          overlaps(lane.group.runs, [rank, rank]),
      ),
  );
  const isCut = (placement.threads.at(-1)?.rank ?? 0) < (report.groups.at(-1)?.runs[0]?.[0] ?? 0);
  return (
    <>
      <Card
        title="Hosts"
        note={
          placement.hosts.length < run.hosts.length &&
          `The first ${count(placement.hosts.length)} of ${count(run.hosts.length)}.`
        }
        wholeJob
      >
        <Table<HostPlacement>
          name="Hosts"
          rows={placement.hosts}
          firstRows={6}
          columns={[
            text("Host", (row) => row.host),
            text("Binding", sharing, { wide: true }),
            figure("Ranks", count, (row) => row.ranks),
            figure("Threads", count, (row) => row.threads),
            figure("Cores allowed", count, (row) => row.allowed_cores),
            figure("Cores", count, (row) => row.cores),
          ]}
        />
      </Card>
      <Card
        title="Placement"
        note={`A thread that waits long for a core shares it with another.${isCut ? ` Only the job's first ${count(placement.threads.length)} threads are here.` : ""}`}
      >
        <Table<ThreadPlacement>
          name="Placement"
          rows={threads}
          firstRows={8}
          columns={[
            text("Rank", (row) => row.rank),
            text("Thread", (row) => row.thread),
            text("Host", (row) => row.host),
            text("Allowed cores", (row) => row.allowed_cores),
            text("Seen on cores", (row) => runsText(runsOf(row.used_cores)), { wide: true }),
            figure("Pushed aside", count, (row) => row.involuntary_switches),
            figure("Waited for a core", seconds, (row) => row.run_delay_s, { bar: NEUTRAL }),
          ]}
        />
      </Card>
    </>
  );
}
