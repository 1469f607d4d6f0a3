import { AccountBar } from "../charts/account_bar";
import { NEUTRAL } from "../model/classes";
import type { CriticalTime, TraceData } from "../model/detail";
import type { Report, Site } from "../model/report";
import { link } from "../ui/address";
import { figure, text } from "../ui/columns";
import type { Column } from "../ui/columns";
import { count, percent, ratio, seconds } from "../ui/format";
import { Card, Choice, Empty, chosen } from "../ui/layout";
import { Table } from "../ui/table";
import type { ViewProps } from "./shared";
import { siteColumns, siteLabel } from "./site_table";

const GROUPINGS = { code: "Code", region: "Regions", rank: "Ranks" };

function Shares<Row extends CriticalTime>(props: {
  trace: TraceData;
  rows: Row[];
  columns: Column<Row>[];
}) {
  return (
    <Table<Row>
      name="Critical path"
      rows={props.rows}
      sortBy="On the path"
      firstRows={10}
      columns={[
        ...props.columns,
        figure("Imbalance", seconds, (row) => row.imbalance_s, {
          optional: true,
          help: "Its time on the path above its mean over the threads: what sharing it out evenly would save.",
        }),
        figure("Share", percent, (row) => ratio(row.time_s, props.trace.length_s)),
        figure("On the path", seconds, (row) => row.time_s, { bar: NEUTRAL }),
      ]}
    />
  );
}

function ByRegion({ report, trace }: { report: Report; trace: TraceData }) {
  const rows = trace.sites.flatMap((share) => {
    const site = report.sites[share.index];
    return site ? { ...site, ...share, ...(site.id === 0 && { name: "[outside regions]" }) } : [];
  });
  return (
    <Shares<Site & CriticalTime>
      trace={trace}
      rows={rows}
      columns={siteColumns(report, "Region")}
    />
  );
}

function ByCode({ report, trace }: { report: Report; trace: TraceData }) {
  const label = (part: TraceData["parts"][number]) => {
    const site = report.sites[part.site ?? part.before ?? -1];
    if (!site) return part.name;
    return `${part.site === undefined ? "compute before " : ""}${siteLabel(site)}`;
  };
  return (
    <Shares<TraceData["parts"][number]>
      trace={trace}
      rows={trace.parts}
      columns={[
        text("Code", label, { wide: true }),
        text("Accuracy", (row) => (row.is_sampled ? "sampled" : "exact")),
      ]}
    />
  );
}

function ByRank({ trace }: { trace: TraceData }) {
  const show = ({ index }: { index: number }) => (
    <a href={link({ ranks: index }, "hotspots")}>Rank {index}</a>
  );
  return (
    <Shares<TraceData["ranks"][number]>
      trace={trace}
      rows={trace.ranks}
      columns={[text("Rank", (row) => row.index, { wide: true, show })]}
    />
  );
}

export function CriticalPath({ report }: ViewProps) {
  const { trace } = report.detail;
  if (!trace) return null;
  const Rows = { region: ByRegion, code: ByCode, rank: ByRank }[chosen("on", GROUPINGS)];
  return (
    <Card
      title="Critical path"
      note={`The chain of work, across ranks and threads, that sets the run's length: ${seconds(trace.length_s)} with no waiting in it. Only making this work shorter makes the run shorter.`}
      tools={<Choice name="on" label="Group the critical path by" options={GROUPINGS} />}
      wholeJob
    >
      <AccountBar classes={report.classes} times={trace.time} />
      <Rows report={report} trace={trace} />
    </Card>
  );
}

export function WaitPatterns({ report }: ViewProps) {
  const rows = report.detail.trace?.patterns.filter((pattern) => pattern.waits > 0);
  if (!rows?.length) return null;
  return (
    <Card
      title="Why threads waited"
      note="Exact, from the trace. Workers left idle meanwhile are not counted."
      wholeJob
    >
      <Table<(typeof rows)[number]>
        name="Kinds of waiting"
        rows={rows}
        sortBy="Waited"
        columns={[
          text("Kind", (row) => row.label, { wide: true }),
          figure("Waits", count, (row) => row.waits),
          figure("Waited", seconds, (row) => row.wait_s, { bar: NEUTRAL }),
        ]}
      />
    </Card>
  );
}

export function FullDetail({ report: { detail, job } }: ViewProps) {
  if (!detail.trace) {
    return (
      <Empty title="No critical path">
        It takes a whole trace: run with <code>WAITSCOPE_TRACE=1</code>, which also makes the waits
        exact and lets Perfetto show every call. <code>waitscope score DIR</code> estimates its
        size.
      </Empty>
    );
  }
  return (
    <Card
      title="Every call, in Perfetto"
      note="The trace has each call and message, which this page leaves out."
    >
      <div class="commands">
        <code>waitscope export DIR --format perfetto -o trace.json</code>
        <p>
          <code>DIR</code> is the folder with the <code>.otf2</code> file. Open the result at
          ui.perfetto.dev, which reads it inside your browser. For a large trace, choose a part, as
          in <code>--from 2s --to 3s --ranks 0-3</code>.
          {job.run.startup_s > 0 &&
            ` Times there include start-up, so they are about ${seconds(job.run.startup_s)} later than here.`}
        </p>
      </div>
    </Card>
  );
}
