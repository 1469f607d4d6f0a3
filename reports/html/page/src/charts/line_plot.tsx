import { extent, max } from "d3-array";
import { scaleLinear, scaleLog } from "d3-scale";
import { line } from "d3-shape";
import type { Figure, Format } from "../ui/format";
import { Legend } from "../ui/layout";
import { useWidth } from "../ui/use_width";
import { AxisTitle, Grid, MARGIN } from "./axis";
import type { Series } from "./series";

export interface Curve extends Series {
  values: Figure[];
  /** A dashed line to compare the others with. */
  reference?: boolean;
}

interface Props {
  name: string;
  axis: string;
  /** Positive; placed on a logarithmic axis. */
  positions: number[];
  curves: Curve[];
  format: Format;
}

const HEIGHT = 260;
const INSET = 24;

export function LinePlot({ name, axis, positions, curves, format }: Props) {
  const [ref, width] = useWidth();
  const [first = 1, last = 1] = extent(positions);
  const x = scaleLog([first, last], [MARGIN.left + INSET, width - MARGIN.right - INSET]);
  const highest = max(curves.flatMap((curve) => curve.values.map((value) => value ?? 0))) || 1;
  const y = scaleLinear([0, highest], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(4);
  const points = (curve: Curve) =>
    positions.flatMap((position, index) => {
      const value = curve.values[index];
      return value == null ? [] : [{ position, value }];
    });
  const path = line<{ position: number; value: number }>(
    (point) => x(point.position),
    (point) => y(point.value),
  );
  return (
    <div ref={ref} class="chart">
      <svg viewBox={`0 0 ${width} ${HEIGHT}`} role="img" aria-label={name}>
        <Grid scale={y} ticks={y.ticks(4)} format={format} width={width} />
        {[...new Set(positions)].map((position) => (
          <text x={x(position)} y={y(0) + 16} text-anchor="middle">
            {position}
          </text>
        ))}
        {curves.map((curve) => (
          <g class={curve.reference ? "curve reference" : "curve"} style={{ color: curve.colour }}>
            <path d={path(points(curve)) ?? ""} />
            {points(curve).map(({ position, value }) => (
              <circle
                cx={x(position)}
                cy={y(value)}
                r={curve.reference ? 2 : 4.5}
                data-tip={`${curve.label}\n${format(value)} at ${position}`}
              />
            ))}
          </g>
        ))}
        <AxisTitle title={axis} width={width} height={HEIGHT} />
      </svg>
      <Legend items={curves} />
    </div>
  );
}
