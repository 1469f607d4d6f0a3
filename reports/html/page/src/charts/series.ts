import { sum } from "d3-array";
import { percent, ratio } from "../ui/format";
import type { Format } from "../ui/format";

export interface Series {
  label: string;
  colour: string;
}

export interface Bar {
  label: string;
  /** For under an axis, where the label is too long. */
  tick?: string;
  /** One for each series. */
  parts: number[];
  /** A function, as making hundreds of addresses would be slow. */
  href?: () => string;
  /** Gets a mark that draws the eye. */
  flagged?: boolean;
}

export interface BarsProps {
  name: string;
  series: Series[];
  bars: Bar[];
  format: Format;
}

export function usedSeries({ series, bars }: BarsProps): Series[] {
  return series.filter((_, index) => bars.some((bar) => bar.parts[index]));
}

export function describe(bar: Bar, { series, format }: BarsProps): string {
  const total = sum(bar.parts);
  if (series.length === 1) return `${bar.label}\n${format(total)}`;
  const lines = series.flatMap(({ label }, index) => {
    const part = bar.parts[index];
    return part ? [`${label}: ${format(part)} (${percent(ratio(part, total))})`] : [];
  });
  return [bar.label, ...lines].join("\n");
}
