import { bin, extent, greatest, least, range, rollup, sort, sum } from "d3-array";
import { Columns } from "../charts/columns";
import type { Bar, Series } from "../charts/series";
import { StackedBars } from "../charts/stacked_bars";
import { classesByLane } from "../model/cells";
import { NEUTRAL, TimeClass } from "../model/classes";
import { functionSums, isRunning } from "../model/function_sums";
import type { Lane, Path } from "../model/report";
import { liesUnder, siteSums } from "../model/site_sums";
import { setting } from "../ui/address";
import { count, factor, ratio, seconds } from "../ui/format";
import { Card, Stat } from "../ui/layout";
import { Menu } from "../ui/menu";
import { GROUPED_NOTE, groupBar, laneBar } from "./rank_charts";
import type { ViewProps } from "./shared";
import { classColour, siteLabel } from "./site_table";

/** Something whose time differs from rank to rank. */
interface Subject extends Series {
  key: string;
  section: string;
  times: () => { lane: Lane; self: number }[];
}

const FEWEST_FOR_HISTOGRAM = 8;

function subjectsOf({ report, selection }: ViewProps): Subject[] {
  const byPath = (counts: (path: Path) => boolean, of: (classes: number[]) => number) => () =>
    classesByLane(selection, counts).map(({ lane, classes }) => ({ lane, self: of(classes) }));
  const classes = report.classes.map((series, index) => ({
    ...series,
    key: `class ${report.words.classes[index]?.key}`,
    section: "Classes of time",
    times: () =>
      selection.lanes.map((lane) => ({ lane, self: selection.account([lane])[index] ?? 0 })),
  }));
  const functions = sort(selection.get(functionSums), (row) => -row.total).map(({ name }) => ({
    key: `function ${name}`,
    label: name,
    colour: classColour(report, TimeClass.Compute),
    section: "Functions: compute, with callees",
    times: byPath(
      (path) =>
        path.name === name || (isRunning(path) && liesUnder(path, (at) => at.func?.name === name)),
      (times) => times[TimeClass.Compute] ?? 0,
    ),
  }));
  const sites = sort(selection.get(siteSums), (row) => -row.time).map((site) => ({
    key: `site ${site.id}`,
    label: siteLabel(site),
    colour: NEUTRAL,
    section: "Regions, with nested ones and their teams",
    times: byPath((path) => liesUnder(path, (at) => at.site?.id === site.id), sum),
  }));
  const total = selection.account();
  return [...classes.filter((_, index) => !index || total[index]), ...functions, ...sites];
}

interface Member {
  bar: Bar;
  time: number;
  weight: number;
}

function histogram(members: Member[]): Bar[] {
  const [low = 0, high = 0] = extent(members, (member) => member.time);
  // A wider range keeps differences that are only noise from filling the chart.
  const margin = Math.max(0, 0.05 * high - (high - low)) / 2;
  const steps = Math.min(20, Math.ceil(1.5 * Math.sqrt(members.length)));
  const bins = bin<Member, number>()
    .value((member) => member.time)
    .domain([low - margin, high + margin])
    .thresholds((_, from, to) =>
      range(1, steps).map((step) => from + ((to - from) * step) / steps),
    );
  return bins(members).map((each) => ({
    label: `${seconds(each.x0)} to ${seconds(each.x1)}`,
    tick: seconds(((each.x0 ?? 0) + (each.x1 ?? 0)) / 2),
    parts: [sum(each, (member) => member.weight)],
    flagged: each.some((member) => member.bar.flagged),
  }));
}

/** How one function, region or class of time varies over the ranks, or over one rank's threads. */
export function Spread(props: ViewProps) {
  const subjects = subjectsOf(props);
  const subject = subjects.find(({ key }) => key === setting("of")) ?? subjects[0];
  if (!subject) return null;
  const isByThread = props.selection.groups.length === 1;
  const noun = isByThread ? "Thread" : "Rank";
  const times = subject.times();
  const members: Member[] = isByThread
    ? times.map(({ lane, self }) => ({
        bar: laneBar(lane, [self]),
        time: self / lane.group.size,
        weight: 1,
      }))
    : [
        ...rollup(
          times,
          (lanes) => sum(lanes, (each) => each.self),
          (each) => each.lane.group,
        ),
      ].map(([group, time]) => ({
        bar: groupBar(group, [time]),
        time: time / group.size,
        weight: group.size,
      }));
  const mean = ratio(
    sum(members, (each) => each.time * each.weight),
    sum(members, (each) => each.weight),
  );
  const [smallest, largest] = [
    least(members, (each) => each.time),
    greatest(members, (each) => each.time),
  ];
  const series = [subject];
  return (
    <Card
      title="Across the ranks"
      note={
        props.report.isGrouped && !isByThread
          ? GROUPED_NOTE
          : "Choose any class of time, function or region."
      }
      tools={<Menu name="of" label="What to compare" options={subjects} current={subject.key} />}
    >
      <dl class="stats">
        <Stat
          label={`Least: ${smallest?.bar.label.toLowerCase()}`}
          value={seconds(smallest?.time)}
        />
        <Stat label="Mean" value={seconds(mean)} />
        <Stat label={`Most: ${largest?.bar.label.toLowerCase()}`} value={seconds(largest?.time)} />
        <Stat label="Most over mean" value={factor(ratio(largest?.time, mean))} />
      </dl>
      <div class="pair">
        <StackedBars
          name={`${subject.label} by ${noun.toLowerCase()}`}
          axis={noun}
          series={series}
          bars={members.map((each) => each.bar)}
          format={seconds}
        />
        {members.length >= FEWEST_FOR_HISTOGRAM && (
          <Columns
            name={`Histogram of ${subject.label}`}
            axis={`${noun}s by their time`}
            series={series}
            bars={histogram(members)}
            format={count}
          />
        )}
      </div>
    </Card>
  );
}
