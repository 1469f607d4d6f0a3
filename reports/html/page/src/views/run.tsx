import { group } from "d3-array";
import { NEUTRAL } from "../model/classes";
import { figure, text } from "../ui/columns";
import { count, counted, percent, ratio, seconds } from "../ui/format";
import { Card, Notices } from "../ui/layout";
import { Table } from "../ui/table";
import type { ViewProps } from "./shared";

const SECTIONS: Record<string, string> = {
  libraries: "Libraries and versions",
  options: "Waitscope's settings",
  environment: "Environment",
};
const MOST_HOSTS = 8;

function Facts({ report: { job } }: ViewProps) {
  const { run } = job;
  const moreHosts =
    run.hosts.length > MOST_HOSTS ? ` and ${count(run.hosts.length - MOST_HOSTS)} more` : "";
  const start = new Date(1000 * run.start_unix_s).toLocaleString("sv-SE", { timeZone: "UTC" });
  const facts = {
    Command: <code>{run.command}</code>,
    Directory: run.working_directory,
    Started: `${start} UTC`,
    Size: `${counted(run.ranks, "rank")}${run.ranks_present < run.ranks ? ` (${count(run.ranks_present)} left figures)` : ""}, ${counted(run.threads, "thread")}`,
    Hosts: run.hosts.slice(0, MOST_HOSTS).join(", ") + moreHosts,
    "Wall time": `${seconds(run.wall_s)}${run.complete ? "" : ", up to the last snapshot"}`,
    "Start-up": seconds(run.startup_s),
    "Shut-down": seconds(run.shutdown_s),
    Paused: run.paused_s > 0 && seconds(run.paused_s),
    "Cost of measuring":
      job.diagnosis.overhead_s != null &&
      `about ${seconds(job.diagnosis.overhead_s)} (${percent(ratio(job.diagnosis.overhead_s, run.wall_s))})`,
    Waitscope: run.tool_version,
  };
  return (
    <Card title="The run">
      <dl class="facts-list">
        {Object.entries(facts).map(
          ([label, value]) =>
            value && (
              <>
                <dt>{label}</dt>
                <dd>{value}</dd>
              </>
            ),
        )}
      </dl>
    </Card>
  );
}

export function RunView(props: ViewProps) {
  const { run, score_table } = props.report.job;
  const total = score_table.find((row) => row.type === "ALL")?.time_s;
  return (
    <>
      <Facts {...props} />
      <Notices notices={run.notices} />
      <Card
        title="Score table"
        note={
          <>
            Exclusive time by type, as <code>scorep-score</code> gives it.{" "}
            <code>waitscope score -r DIR</code> lists each region and tries filters.
          </>
        }
      >
        <Table<(typeof score_table)[number]>
          name="Score table"
          rows={score_table}
          sortBy="Time"
          columns={[
            text("Type", (row) => row.type, { wide: true }),
            figure("Visits", count, (row) => row.visits),
            figure("Time per visit", seconds, (row) => ratio(row.time_s, row.visits)),
            figure("Share", percent, (row) => ratio(row.time_s, total)),
            figure("Time", seconds, (row) => row.time_s, { bar: NEUTRAL }),
          ]}
        />
      </Card>
      {[...group(run.settings, (setting) => setting.section)].map(([section, rows]) => (
        <Card title={SECTIONS[section] ?? section}>
          <Table<(typeof rows)[number]>
            name={SECTIONS[section] ?? section}
            rows={rows}
            columns={[
              text("Name", (row) => row.name, { wide: true }),
              text("Value", (row) => row.value, { wide: true }),
              figure("Ranks", count, (row) => row.ranks),
            ]}
          />
        </Card>
      ))}
    </>
  );
}
