import { format } from "d3-format";

export type Figure = number | null | undefined;
export type Format = (value: Figure) => string;

const significant = format(",.3r");
const whole = format(",.0f");

/** What was not measured shows as a dash, never as 0. */
function measured(show: (value: number) => string): Format {
  return (value) => (value == null || !Number.isFinite(value) ? "–" : show(value));
}

/** `units` rise, each with its size; the largest that the value reaches is used. */
function inUnits(value: number, units: [number, string][]): string {
  const size = Math.abs(value) * 1.0005;
  const [factor, unit] = units.reduce((best, next) => (size >= next[0] ? next : best));
  const scaled = value / factor;
  return `${Math.abs(scaled) >= 100 ? whole(scaled) : significant(scaled)}\u00a0${unit}`;
}

export const seconds = measured((value) =>
  Math.abs(value) < 5e-10
    ? "0\u00a0s"
    : inUnits(value, [
        [1e-9, "ns"],
        [1e-6, "µs"],
        [1e-3, "ms"],
        [1, "s"],
      ]),
);

export const bytes = measured((value) =>
  Math.abs(value) < 999.5
    ? `${whole(value)}\u00a0B`
    : inUnits(
        value,
        ["kB", "MB", "GB", "TB", "PB"].map((unit, power) => [1000 ** (power + 1), unit]),
      ),
);

export const count = measured(whole);
export const compact = measured((value) => {
  if (Math.abs(value) >= 1e6) return format(".3s")(value).replace(/\D$/, "\u00a0$&");
  return Number.isInteger(value) || Math.abs(value) >= 100 ? whole(value) : significant(value);
});
export const factor = measured((value) => `${significant(value)}×`);
export const percent = measured((share) =>
  share > 0 && share < 0.0005 ? "<0.1%" : format(".1%")(share),
);
export const byteRate = measured((value) => `${bytes(value)}/s`);

export function signed(show: Format): Format {
  return measured((value) => (value > 0 ? "+" : "") + show(value));
}

export function ratio(part: Figure, total: Figure): number | null {
  return part == null || !total ? null : part / total;
}

export function counted(amount: number, noun: string): string {
  return `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function place(file: string | null | undefined, line: Figure): string {
  if (!file) return "";
  return line ? `${baseName(file)}:${line}` : baseName(file);
}

/** A share as a CSS length. */
export function span(share: number): string {
  return `${(100 * share).toFixed(3)}%`;
}
