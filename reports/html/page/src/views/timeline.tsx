import { max } from "d3-array";
import { ACTIVITIES, KINDS, Strips, TimeAxis } from "../charts/strips";
import type { Strip } from "../charts/strips";
import { addAll } from "../model/classes";
import type { Group, Lane } from "../model/report";
import type { Selection } from "../model/selection";
import { Unpacker } from "../model/unpack";
import { link } from "../ui/address";
import { count, seconds } from "../ui/format";
import { Card, Choice, Empty, Legend, chosen } from "../ui/layout";
import { laneLabel } from "./shared";
import type { ViewProps } from "./shared";

const MOST_STRIPS = 96;
const THINNEST_STACK = 12;
const TALLEST_STRIP = 44;
const ALL_STRIPS_HEIGHT = 560;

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
function stripsOf({ lanes }: Selection): Strip[] {
  const byGroup = [...new Set(lanes.map((lane) => lane.group))];
  if (lanes.length <= MOST_STRIPS || byGroup.length === 1) {
    return lanes.map((lane) => ({
      label: laneLabel(lane),
      tick: lane.group.size > 1 ? `${firstRank(lane.group)}, thread ${lane.thread}` : undefined,
      times: timesOf(lane),
    }));
  }
  const strips = new Map(
    byGroup.map((group) => [group, { label: group.label, tick: firstRank(group), times: [] }]),
  );
  for (const lane of lanes) addAll(strips.get(lane.group)?.times ?? [], timesOf(lane));
  return [...strips.values()];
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

export function TimelineView({ report, selection }: ViewProps) {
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
  return (
    <Card
      title="Timeline"
      note={
        <>
          What the threads did through the run, in {count(bins)} slices of {seconds(binWidth)}. A
          slice shows the share of each state, not their order.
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
