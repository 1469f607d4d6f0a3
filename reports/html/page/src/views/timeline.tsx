import { group, max } from "d3-array";
import { isJoined } from "../charts/path_line";
import type { Stretch } from "../charts/path_line";
import { ACTIVITIES, KINDS, Strips, TimeAxis } from "../charts/strips";
import type { Strip } from "../charts/strips";
import { addAll } from "../model/classes";
import { overlaps } from "../model/numbers_list";
import type { Group, Lane } from "../model/report";
import type { Selection } from "../model/selection";
import { NANOSECOND, Unpacker } from "../model/unpack";
import { link } from "../ui/address";
import { count, seconds } from "../ui/format";
import { Card, Choice, Empty, Legend, chosen } from "../ui/layout";
import { CriticalPath, FullDetail } from "./critical_path";
import { laneLabel } from "./shared";
import type { ViewProps } from "./shared";

const MOST_STRIPS = 96;
const THINNEST_STACK = 12;
const TALLEST_STRIP = 44;
const ALL_STRIPS_HEIGHT = 560;

const PATH_OPTIONS = { on: "Critical path", off: "States only" };

type LaneStrip = Strip & { lanes: Lane[] };

const unpacked = new WeakMap<Lane, number[]>();

function timesOf(lane: Lane): number[] {
  let times = unpacked.get(lane);
  if (times) return times;
  unpacked.set(lane, (times = []));
  for (const numbers = new Unpacker(lane.timeline); numbers.hasMore;) {
    times.push((numbers.next() / 100) * lane.fullest_bin_s);
  }
  return times;
}

function firstRank({ runs, size }: Group): string {
  return `Rank ${runs[0]?.[0]}${size > 1 ? "…" : ""}`;
}

/** One strip for each lane, or for several neighbours when there are too many to draw. */
function stripsOf({ lanes }: Selection): LaneStrip[] {
  const byGroup = group(lanes, (lane) => lane.group);
  if (lanes.length <= MOST_STRIPS || byGroup.size === 1) {
    return lanes.map((lane) => ({
      label: laneLabel(lane),
      tick: lane.group.size > 1 ? `${firstRank(lane.group)}, thread ${lane.thread}` : undefined,
      times: timesOf(lane),
      lanes: [lane],
    }));
  }
  return [...byGroup].map(([group, own]) => ({
    label: group.label,
    tick: firstRank(group),
    times: own.reduce<number[]>((sums, lane) => addAll(sums, timesOf(lane)), []),
    lanes: own,
  }));
}

function stretchesOf(selection: Selection): Stretch[] {
  const strips = selection.get(stripsOf);
  const stretches = [];
  for (
    const numbers = new Unpacker(selection.report.detail.trace?.segments ?? "");
    numbers.hasMore;
  ) {
    const [rank, thread] = [numbers.next(), numbers.next()];
    const from = numbers.next() * NANOSECOND;
    const holds = (lane: Lane) =>
      lane.thread <= thread &&
      thread <= lane.last_thread &&
      overlaps(lane.group.runs, [rank, rank]);
    const strip = strips.findIndex(({ lanes }) => lanes.some(holds));
    stretches.push({ strip, from, to: from + numbers.next() * NANOSECOND });
  }
  return stretches;
}

function sumOf(strips: Strip[], label: string): Strip {
  return { label, times: strips.reduce<number[]>((sums, { times }) => addAll(sums, times), []) };
}

function legendOf({ times }: Strip) {
  return ACTIVITIES.filter((_, kind) => times.some((time, at) => time && at % KINDS === kind)).map(
    ([label, property]) => ({ label, colour: `var(${property})` }),
  );
}

export function TimelineInBrief({ report, selection }: ViewProps) {
  const all = sumOf(selection.get(stripsOf), "");
  const [bins, binWidth] = [all.times.length / KINDS, report.detail.timeline_bin_s];
  if (!bins) return null;
  return (
    <Card title="Through the run" tools={<a href={link({}, "timeline")}>By thread</a>}>
      <div class="timeline brief">
        <Strips
          name="Timeline of all threads"
          strips={[all]}
          height={56}
          bins={bins}
          binWidth={binWidth}
        />
        <TimeAxis length={bins * binWidth} ticks={4} />
      </div>
      <Legend items={legendOf(all)} />
    </Card>
  );
}

function Timeline({ report, selection }: ViewProps) {
  const strips = selection.get(stripsOf);
  const bins = Math.ceil((max(strips, (strip) => strip.times.length) ?? 0) / KINDS);
  const binWidth = report.detail.timeline_bin_s;
  if (!bins) {
    return (
      <Empty title="No timeline">
        Every run records one, but these threads have none. Clear the selection, or profile a longer
        run.
      </Empty>
    );
  }
  const all = sumOf(strips, "All selected");
  const height = Math.max(
    2,
    Math.min(TALLEST_STRIP, Math.floor(ALL_STRIPS_HEIGHT / strips.length)),
  );
  const isThin = height < THINNEST_STACK;
  const states = Object.fromEntries(legendOf(all).map(({ label }) => [label, label]));
  const state = chosen("state", states);
  const { trace } = report.detail;
  const showsPath = trace && chosen("path", PATH_OPTIONS) === "on";
  const path = showsPath ? selection.get(stretchesOf) : undefined;
  return (
    <Card
      title="Timeline"
      tools={trace && <Choice name="path" label="Line over the threads" options={PATH_OPTIONS} />}
      note={
        <>
          What the threads did through the run, in {count(bins)} slices of {seconds(binWidth)}. A
          slice shows the share of each state, not their order.
          {path &&
            (isJoined(path)
              ? " The line is the critical path."
              : " The dashes are the critical path, which changes threads too often to join them.")}
          {strips.length < selection.lanes.length &&
            " Select fewer ranks to see their threads apart."}
          {selection.userRegion >= 0 && " It covers the whole run, not only the selected region."}
        </>
      }
    >
      <Legend items={legendOf(all)} />
      <div class="timeline">
        {strips.length > 1 && (
          <>
            <Strips
              name="Timeline of all selected threads"
              strips={[all]}
              height={120}
              bins={bins}
              binWidth={binWidth}
            />
            <TimeAxis length={bins * binWidth} />
          </>
        )}
        {isThin && (
          <div class="caption">
            <span class="muted">The more solid the colour, the more time in:</span>
            <Choice name="state" label="State to show" options={states} />
          </div>
        )}
        <Strips
          name="Timeline of each thread"
          only={isThin ? ACTIVITIES.findIndex(([label]) => label === state) : undefined}
          critical={path}
          strips={strips}
          height={strips.length > 1 ? height : 120}
          bins={bins}
          binWidth={binWidth}
        />
        <TimeAxis length={bins * binWidth} />
      </div>
    </Card>
  );
}

export function TimelineView(props: ViewProps) {
  return (
    <>
      <Timeline {...props} />
      <CriticalPath {...props} />
      <FullDetail {...props} />
    </>
  );
}
