import { max, range, sum } from "d3-array";
import { scaleLinear } from "d3-scale";
import { Raster } from "../charts/raster";
import type { Pixel } from "../charts/raster";
import { addAll } from "../model/classes";
import type { Lane } from "../model/report";
import type { Selection } from "../model/selection";
import { Unpacker } from "../model/unpack";
import { count, percent, ratio, seconds, span } from "../ui/format";
import { Card, Empty, Legend } from "../ui/layout";
import { laneLabel } from "./shared";
import type { ViewProps } from "./shared";

/** In the order of profile::Activity. */
const ACTIVITIES = [
  ["Compute", "--compute"],
  ["MPI", "--mpi-wait"],
  ["OpenMP imbalance", "--omp-imbalance"],
  ["OpenMP overhead", "--omp-overhead"],
  ["Locks and joins", "--lock"],
  ["I/O", "--io"],
  ["Idle worker", "--omp-serial"],
] as const;
const KINDS = ACTIVITIES.length;
const MOST_STRIPS = 96;
const TALLEST_STRIP = 44;
const ALL_STRIPS_HEIGHT = 560;
const LABEL_HEIGHT = 18;

/** Thread-seconds for each bin and activity. */
type Strip = { label: string; times: number[] };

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

/** One strip for each lane, or for several neighbours when there are too many to draw. */
function stripsOf({ lanes }: Selection): Strip[] {
  const byGroup = [...new Set(lanes.map((lane) => lane.group))];
  if (lanes.length <= MOST_STRIPS || byGroup.length === 1) {
    return lanes.map((lane) => ({ label: laneLabel(lane), times: timesOf(lane) }));
  }
  const strips = new Map(byGroup.map((group) => [group, { label: group.label, times: [] }]));
  for (const lane of lanes) addAll(strips.get(lane.group)?.times ?? [], timesOf(lane));
  return [...strips.values()];
}

function pixelOf(property: string): Pixel {
  const hex = getComputedStyle(document.documentElement).getPropertyValue(property).trim();
  const part = (at: number) => parseInt(hex.slice(at, at + 2), 16);
  return [part(1), part(3), part(5), 255];
}

function Strips(props: {
  name: string;
  strips: Strip[];
  height: number;
  bins: number;
  binWidth: number;
}) {
  const { name, strips, height, bins, binWidth } = props;
  const gap = height >= 8 && strips.length > 1 ? 2 : 0;
  // Thin strips get lines finer than the screen's, which blend, so that no activity drops out.
  const lines = Math.max(height, 8);
  const inBin = (strip: Strip | undefined, bin: number) =>
    strip?.times.slice(bin * KINDS, (bin + 1) * KINDS) ?? [];

  const paint = (set: (column: number, line: number, pixel: Pixel) => void) => {
    const pixels = ACTIVITIES.map(([, property]) => pixelOf(property));
    strips.forEach((strip, index) => {
      const totals = range(bins).map((bin) => sum(inBin(strip, bin)));
      const fullest = max(totals) ?? 0;
      totals.forEach((total, bin) => {
        // Rounding must not leave a ragged edge on bins that are full.
        const scale = (lines - gap) / (total > 0.95 * fullest ? total : fullest);
        let [reached, line] = [0, 0];
        pixels.forEach((pixel, kind) => {
          reached += (strip.times[bin * KINDS + kind] ?? 0) * scale;
          for (; line + 0.5 < reached; line++)
            set(bin, (index + 1) * lines - gap - 1 - line, pixel);
        });
      });
    });
  };
  const describe = (bin: number, line: number) => {
    const strip = strips[Math.floor(line / lines)];
    const times = inBin(strip, bin);
    const shares = ACTIVITIES.flatMap(([label], kind) =>
      times[kind]
        ? [`${label}: ${percent(ratio(times[kind], sum(times))).replace(/\.\d/, "")}`]
        : [],
    );
    const when = `${seconds(bin * binWidth)} to ${seconds((bin + 1) * binWidth)}`;
    return [strip?.label, when, ...shares].join("\n");
  };

  return (
    <>
      <div class="ticks along-top">
        {range(0, strips.length, Math.ceil(LABEL_HEIGHT / height)).map((index) => (
          <span style={{ top: span((index + 0.5) / strips.length) }}>{strips[index]?.label}</span>
        ))}
      </div>
      <Raster
        name={name}
        columns={bins}
        lines={lines * strips.length}
        paint={paint}
        describe={describe}
        style={{
          height: height * strips.length,
          imageRendering: lines > height ? "auto" : undefined,
        }}
      />
    </>
  );
}

function TimeAxis({ length }: { length: number }) {
  const scale = scaleLinear([0, length], [0, 1]);
  return (
    <div class="ticks along-left">
      {scale.ticks(8).map((tick) => (
        <span style={{ left: span(scale(tick)) }}>{seconds(tick)}</span>
      ))}
    </div>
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
  const all = {
    label: "All selected",
    times: strips.reduce<number[]>((sums, { times }) => addAll(sums, times), []),
  };
  const height = Math.max(
    2,
    Math.min(TALLEST_STRIP, Math.floor(ALL_STRIPS_HEIGHT / strips.length)),
  );
  const legend = ACTIVITIES.filter((_, kind) =>
    all.times.some((time, at) => time && at % KINDS === kind),
  );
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
      <Legend items={legend.map(([label, property]) => ({ label, colour: `var(${property})` }))} />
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
        <Strips
          name="Timeline of each thread"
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
