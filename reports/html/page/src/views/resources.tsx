import { max } from "d3-array";
import { StackedBars } from "../charts/stacked_bars";
import { NEUTRAL, TimeClass } from "../model/classes";
import type { HeapPath, IoUse } from "../model/resources";
import { siteSums } from "../model/site_sums";
import type { SiteSum } from "../model/site_sums";
import { figure, text, visits } from "../ui/columns";
import { byteRate, bytes, count, ratio, seconds } from "../ui/format";
import { Card, Empty, Stat } from "../ui/layout";
import { Table } from "../ui/table";
import { Counters } from "./counters";
import { groupBar } from "./rank_charts";
import { sourceColumn } from "./shared";
import type { ViewProps } from "./shared";
import { classColour, isAskedSite, siteColumns } from "./site_table";

function InputOutput({ report, selection }: ViewProps) {
  const { io } = report.job;
  const sites = selection.get(siteSums).filter((site) => site.type === "IO");
  if (!io) {
    return (
      <Empty title="I/O was not measured">
        Add <code>io</code> to <code>WAITSCOPE_PROBES</code>, as it is by default.
      </Empty>
    );
  }
  if (!io.files.length && !sites.length)
    return <Empty title="No I/O">The program read and wrote no file.</Empty>;
  const bar = classColour(report, TimeClass.Io);
  return (
    <>
      <Card
        title="I/O by site"
        note="A call that only fills a buffer is counted, and the call that empties it has the time."
      >
        <Table<SiteSum>
          name="I/O by site"
          rows={sites}
          sortBy="Time"
          firstRows={6}
          marked={isAskedSite}
          columns={[
            ...siteColumns(report, "Call"),
            visits((row) => row.visits, "Calls"),
            figure("Read", bytes, (row) => row.received),
            figure("Written", bytes, (row) => row.sent),
            figure("Rate", byteRate, (row) => ratio(row.sent + row.received || null, row.self)),
            figure("Time", seconds, (row) => row.self, { bar }),
          ]}
        />
      </Card>
      <Card title="I/O by file" wholeJob>
        <Table<IoUse>
          name="I/O by file"
          rows={io.files}
          sortBy="Time"
          firstRows={6}
          columns={[
            text("File", (row) => row.path, { wide: true }),
            figure("Calls", count, (row) => row.calls),
            figure("Read", bytes, (row) => row.bytes_read),
            figure("Written", bytes, (row) => row.bytes_written),
            figure("Rate", byteRate, (row) => row.bytes_per_s),
            figure("Time", seconds, (row) => row.time_s, { bar }),
          ]}
        />
      </Card>
    </>
  );
}

function Heap({ report }: ViewProps) {
  const { heap_paths: paths, peak_heap_bytes: peak } = report.job.memory;
  if (!paths) {
    return (
      <Empty title="The heap was not measured">
        Run with <code>WAITSCOPE_PROBES=io,threads,heap</code> to see which allocations hold the
        peak.
      </Empty>
    );
  }
  return (
    <Card
      title="What holds the heap's peak"
      note={`The largest rank's heap peaked at ${bytes(peak)}. Rows are summed over the ranks, each at its own peak.`}
      wholeJob
    >
      <Table<HeapPath>
        name="Heap"
        rows={paths}
        sortBy="At the peak"
        firstRows={8}
        columns={[
          sourceColumn(report),
          text("Allocated in", (row) => [...row.frames].reverse().join(" ← "), { wide: true }),
          text("Accuracy", (row) => (row.estimated ? "estimated" : ""), { optional: true }),
          figure("Allocated", bytes, (row) => row.allocated_bytes),
          figure("At the end", bytes, (row) => row.live_bytes),
          figure("At the peak", bytes, (row) => row.peak_bytes, { bar: NEUTRAL }),
        ]}
      />
    </Card>
  );
}

export function ResourcesView(props: ViewProps) {
  const { groups } = props.selection;
  return (
    <>
      <Counters {...props} />
      <InputOutput {...props} />
      <Card
        title="Peak memory"
        note={`The resident size of each rank${props.report.isGrouped ? ", or the largest of a group" : ""}.`}
      >
        <dl class="stats">
          <Stat label="Largest" value={bytes(max(groups, (group) => group.peak_resident_bytes))} />
        </dl>
        {groups.length > 1 && (
          <StackedBars
            name="Peak memory"
            axis="Rank"
            series={[{ label: "Peak memory", colour: NEUTRAL }]}
            bars={groups.map((group) => ({
              ...groupBar(group, []),
              parts: [group.peak_resident_bytes],
              flagged: false,
            }))}
            format={bytes}
          />
        )}
      </Card>
      <Heap {...props} />
    </>
  );
}
