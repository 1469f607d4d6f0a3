import { sum } from "d3-array";
import type { Figures } from "../model/job";
import type { Lane, Report, Site } from "../model/report";
import { figure, text } from "../ui/columns";
import { compact, percent, seconds } from "../ui/format";
import { Card, Empty, Stat } from "../ui/layout";
import { Table } from "../ui/table";
import { laneLabel } from "./shared";
import type { ViewProps } from "./shared";
import { siteColumns } from "./site_table";

function derivedIn({ words }: Report, values: Figures | null) {
  return words.derived
    .filter(({ key }) => values?.[key] != null)
    .map((each) => ({ ...each, format: each.key.endsWith("_rate") ? percent : compact }));
}

export function Counters({ report, selection }: ViewProps) {
  const { counters, derived, estimated_counters: estimated } = report.job;
  if (!counters) {
    return (
      <Empty title="No counters">
        Run with <code>WAITSCOPE_METRICS=ipc,cache</code> or other PAPI sets and events.{" "}
        <code>waitscope doctor</code> lists those that count on a machine.
      </Empty>
    );
  }
  const names = Object.keys(counters);
  const rates = derivedIn(report, derived);
  const note =
    estimated.length > 0 &&
    ` Estimated, since they took turns on the hardware: ${estimated.join(", ")}.`;
  return (
    <>
      <Card
        title="Counters by region"
        note={<>Each with the regions nested in it.{note}</>}
        wholeJob
      >
        <dl class="stats">
          {rates.map(({ key, label, format }) => (
            <Stat label={label} value={format(derived?.[key])} />
          ))}
        </dl>
        <Table<Site>
          name="Counters by region"
          rows={report.sites.filter((site) => site.whole?.counters)}
          sortBy="Time"
          firstRows={8}
          columns={[
            ...siteColumns(report, "Region"),
            figure("Time", seconds, (row) => row.whole?.time_s),
            ...rates.map(({ key, label, format }) =>
              figure<Site>(label, format, (row) => row.whole?.derived?.[key]),
            ),
            ...names.map((name) =>
              figure<Site>(
                name.replace(/^perf::/, ""),
                compact,
                (row) => row.whole?.counters?.[name],
                { help: name },
              ),
            ),
          ]}
        />
      </Card>
      <Card title="Counters by thread" note="Over the whole run.">
        <dl class="stats">
          {names.map((name, index) => (
            <Stat
              label={name}
              value={compact(sum(selection.lanes, (lane) => lane.counters[index]))}
            />
          ))}
        </dl>
        <Table<Lane>
          name="Counters by thread"
          rows={selection.lanes}
          firstRows={8}
          columns={[
            text("Thread", laneLabel, { wide: true }),
            ...names.map((name, index) =>
              figure<Lane>(name, compact, (lane) => lane.counters[index]),
            ),
          ]}
        />
      </Card>
    </>
  );
}
