import type { ScaleContinuousNumeric } from "d3-scale";
import type { Format } from "../ui/format";

export const MARGIN = { left: 62, right: 14, top: 14, bottom: 40 };

interface Props {
  scale: ScaleContinuousNumeric<number, number>;
  ticks: number[];
  format: Format;
  width: number;
}

/** The vertical axis, as labelled grid lines. */
export function Grid({ scale, ticks, format, width }: Props) {
  return (
    <g class="grid">
      {ticks.map((tick) => (
        <g transform={`translate(0 ${scale(tick)})`}>
          <line x1={MARGIN.left} x2={width - MARGIN.right} />
          <text x={MARGIN.left - 8} dy="0.32em" text-anchor="end">
            {format(tick)}
          </text>
        </g>
      ))}
    </g>
  );
}

export function AxisTitle(props: { title: string; width: number; height: number }) {
  return (
    <text x={(MARGIN.left + props.width) / 2} y={props.height - 4} text-anchor="middle">
      {props.title}
    </text>
  );
}
