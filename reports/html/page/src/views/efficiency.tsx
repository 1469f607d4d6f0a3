import { sum } from "d3-array";
import { AccountBar } from "../charts/account_bar";
import { TimeClass, colourOf } from "../model/classes";
import type { Figures } from "../model/job";
import type { Report } from "../model/report";
import { link } from "../ui/address";
import { figure, text } from "../ui/columns";
import { count, percent, ratio, seconds, span } from "../ui/format";
import { Card, Empty, Stat } from "../ui/layout";
import { Table } from "../ui/table";
import type { ViewProps } from "./shared";

function FactorTree({ report, values }: { report: Report; values: Figures }) {
  const { factors } = report.words;
  const isLeaf = (index: number) =>
    (factors[index + 1]?.depth ?? 0) <= (factors[index]?.depth ?? 0);
  const lowest = Math.min(
    ...factors.map(({ key }, index) => (isLeaf(index) ? (values[key] ?? 1) : 1)),
  );
  return (
    <ul class="factors">
      {factors.map(({ key, label, meaning, depth }, index) => {
        const value = values[key];
        return (
          <li class={`depth-${depth}`}>
            <div class="name">
              <b>{label}</b>
              {isLeaf(index) && value === lowest && lowest < 0.98 && (
                <span class="tag">lowest</span>
              )}
              <p class="muted">{meaning}</p>
            </div>
            <span class="stack">
              <i style={{ width: span(value ?? 0), background: colourOf("compute") }} />
            </span>
            {value == null ? (
              <span class="amount">not measured</span>
            ) : (
              <b class="value">{percent(value)}</b>
            )}
          </li>
        );
      })}
    </ul>
  );
}

function UserRegions({ report }: ViewProps) {
  const regions = report.job.user_regions;
  if (!regions.length) {
    return (
      <Empty title="No user regions">
        Mark the phases of your program with <code>waitscope.h</code>. Each gets its own score here,
        and every view can be narrowed to it.
      </Empty>
    );
  }
  return (
    <Card title="User regions" note="Click one to narrow every view to it." wholeJob>
      <Table<(typeof regions)[number]>
        name="User regions"
        rows={regions}
        sortBy="Time"
        columns={[
          text("Region", (row) => row.name, {
            wide: true,
            show: (row) => <a href={link({ region: row.name })}>{row.name}</a>,
          }),
          figure("Score", count, (row) => row.score),
          ...report.words.classes.map(({ key, label }) =>
            figure<(typeof regions)[number]>(label, seconds, (row) => row.time[key], {
              optional: true,
            }),
          ),
          figure("Time", seconds, (row) => row.time.total_s),
        ]}
      />
    </Card>
  );
}

export function EfficiencyView(props: ViewProps) {
  const { report, selection } = props;
  const { job, words } = report;
  const scope = job.user_regions[selection.userRegion] ?? job;
  const account = selection.account();
  const times = words.classes.map(({ key }, index) =>
    job.time[key] == null ? null : account[index],
  );
  return (
    <>
      <Card
        title="Time account"
        note="Every second of every selected thread is in exactly one class."
      >
        <dl class="stats">
          <Stat label="Thread time" value={seconds(sum(account))} />
          <Stat
            label="Computing"
            value={percent(ratio(account[TimeClass.Compute], sum(account)))}
          />
        </dl>
        <AccountBar classes={report.classes} times={times} />
      </Card>
      <Card
        title="Efficiency factors"
        note="The POP model. Each factor is the product of those under it and 100% is perfect; one under 80% deserves a look."
        wholeJob={!selection.hasAllLanes}
      >
        <FactorTree report={report} values={scope.efficiency} />
      </Card>
      <UserRegions {...props} />
    </>
  );
}
