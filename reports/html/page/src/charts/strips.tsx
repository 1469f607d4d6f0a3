import { max, range, sum } from "d3-array";
import { scaleLinear } from "d3-scale";
import { ratio, seconds, span } from "../ui/format";
import { PathLine } from "./path_line";
import type { Stretch } from "./path_line";
import { Raster } from "./raster";
import type { Pixel } from "./raster";

/** In the order of profile::Activity. */
export const ACTIVITIES = [
  ["Compute", "--compute"],
  ["MPI", "--mpi-wait"],
  ["OpenMP imbalance", "--omp-imbalance"],
  ["OpenMP overhead", "--omp-overhead"],
  ["Locks and joins", "--lock"],
  ["I/O", "--io"],
  ["Idle worker", "--omp-serial"],
] as const;
export const KINDS = ACTIVITIES.length;
const LABEL_HEIGHT = 22;
const GAP = 2;

/** Thread-seconds for each bin and activity. */
export type Strip = { label: string; tick?: string; times: number[] };

interface Props {
  name: string;
  strips: Strip[];
  height: number;
  bins: number;
  binWidth: number;
  /** For strips too thin to stack: the one activity to show, more solid where there is more. */
  only?: number;
  critical?: Stretch[];
}

function pixelOf(property: string): Pixel {
  const hex = getComputedStyle(document.documentElement).getPropertyValue(property).trim();
  const part = (at: number) => parseInt(hex.slice(at, at + 2), 16);
  return [part(1), part(3), part(5), 255];
}

function binTotals({ times }: Strip, bins: number): number[] {
  const totals = new Array<number>(bins).fill(0);
  for (let at = 0; at < times.length; at++) {
    const bin = Math.floor(at / KINDS);
    totals[bin] = (totals[bin] ?? 0) + (times[at] ?? 0);
  }
  const fullest = max(totals) ?? 0;
  // Rounding must not leave a ragged edge on bins that are full.
  return totals.map((total) => (total > 0.95 * fullest ? total : fullest));
}

export function Strips({ name, strips, height, bins, binWidth, only, critical }: Props) {
  const lines = only === undefined ? height : 1;
  const filled = strips.length > 1 ? lines - GAP : lines;

  const paint = (set: (column: number, line: number, pixel: Pixel) => void) => {
    const pixels = ACTIVITIES.map(([, property]) => pixelOf(property));
    strips.forEach((strip, index) =>
      binTotals(strip, bins).forEach((total, bin) => {
        const share = (kind: number) => (strip.times[bin * KINDS + kind] ?? 0) / total;
        const single = pixels[only ?? -1];
        if (single)
          return set(bin, index, [single[0], single[1], single[2], 255 * share(only ?? 0)]);
        let [reached, line] = [0, 0];
        pixels.forEach((pixel, kind) => {
          reached += share(kind) * filled;
          for (; line + 0.5 < reached; line++) set(bin, index * lines + filled - 1 - line, pixel);
        });
      }),
    );
  };
  const describe = (bin: number, line: number) => {
    const strip = strips[Math.floor(line / lines)];
    const times = strip?.times.slice(bin * KINDS, (bin + 1) * KINDS) ?? [];
    const shares = ACTIVITIES.map(
      ([label], kind) =>
        times[kind] && `${label}: ${Math.round(100 * (ratio(times[kind], sum(times)) ?? 0))}%`,
    );
    const when = `${seconds(bin * binWidth)} to ${seconds((bin + 1) * binWidth)}`;
    return [strip?.label, when, ...shares].filter(Boolean).join("\n");
  };

  return (
    <>
      <div class="ticks along-top">
        {range(0, strips.length, Math.ceil(LABEL_HEIGHT / height)).map((index) => (
          <span style={{ top: span((index + 0.5) / strips.length) }}>
            {strips[index]?.tick ?? strips[index]?.label}
          </span>
        ))}
      </div>
      <div class="layers">
        <Raster
          name={name}
          columns={bins}
          lines={lines * strips.length}
          paint={paint}
          describe={describe}
          style={{ height: height * strips.length }}
        />
        {critical && (
          <PathLine stretches={critical} strips={strips.length} length={bins * binWidth} />
        )}
      </div>
    </>
  );
}

export function TimeAxis({ length, ticks = 8 }: { length: number; ticks?: number }) {
  const scale = scaleLinear([0, length], [0, 1]);
  return (
    <div class="ticks along-left">
      {scale.ticks(ticks).map((tick) => (
        <span style={{ left: span(scale(tick)) }}>{seconds(tick)}</span>
      ))}
    </div>
  );
}
