import { max, sum } from "d3-array";
import { scaleLinear } from "d3-scale";
import { compact, count } from "../ui/format";
import { Legend } from "../ui/layout";
import { useWidth } from "../ui/use_width";
import { AxisTitle, Grid, MARGIN } from "./axis";
import { describe, usedSeries } from "./series";
import type { BarsProps } from "./series";

const HEIGHT = 230;
const CHARACTER_WIDTH = 6;

/** Stacked upright bars: for histograms, and for more ranks than rows would fit. */
export function Columns(props: BarsProps & { axis: string }) {
  const { name, series, bars, format, axis } = props;
  const [ref, width] = useWidth();
  const y = scaleLinear()
    .domain([0, max(bars, (bar) => sum(bar.parts)) || 1])
    .range([HEIGHT - MARGIN.bottom, MARGIN.top])
    .nice(4);
  const step = Math.max(0, width - MARGIN.left - MARGIN.right) / bars.length;
  const thickness = Math.min(step - (step > 6 ? 2 : step > 3 ? 0.6 : 0), 72);
  const middle = (index: number) => MARGIN.left + (index + 0.5) * step;
  const tickWidth = CHARACTER_WIDTH * (max(bars, (bar) => (bar.tick ?? bar.label).length) ?? 0);
  const tickGap = Math.ceil((tickWidth + (bars.length > 40 ? 36 : 10)) / step);

  // One path for each series keeps hundreds of bars quick to draw.
  const outline = (part: number) =>
    bars
      .map((bar, index) => {
        const below = sum(bar.parts.slice(0, part));
        const top = y(below + (bar.parts[part] ?? 0));
        return `M${middle(index) - thickness / 2} ${y(below)}V${top}h${thickness}V${y(below)}z`;
      })
      .join("");
  const barAt = (event: MouseEvent) =>
    bars[
      Math.floor(
        (event.clientX - (ref.current?.getBoundingClientRect().left ?? 0) - MARGIN.left) / step,
      )
    ];

  return (
    <div ref={ref} class="chart">
      {width > 0 && (
        <svg
          viewBox={`0 0 ${width} ${HEIGHT}`}
          role="img"
          aria-label={name}
          class={bars[0]?.href && "clickable"}
          onMouseMove={(event) => {
            const bar = barAt(event);
            event.currentTarget.dataset.tip = bar ? describe(bar, props) : "";
          }}
          onClick={(event) => {
            const href = barAt(event)?.href?.();
            if (href) location.hash = href;
          }}
        >
          <Grid
            scale={y}
            ticks={y.ticks(4).filter((tick) => format !== count || Number.isInteger(tick))}
            format={format === count ? compact : format}
            width={width}
          />
          {series.map(({ colour }, part) => (
            <path d={outline(part)} fill={colour} />
          ))}
          <path
            class="flag"
            d={bars
              .map((bar, index) =>
                bar.flagged ? `M${middle(index)} ${y(sum(bar.parts)) - 2}l-4 -7h8z` : "",
              )
              .join("")}
          />
          {bars.map(
            (bar, index) =>
              index % tickGap === 0 && (
                <text x={middle(index)} y={y(0) + 16} text-anchor="middle">
                  {bar.tick ?? bar.label}
                </text>
              ),
          )}
          <AxisTitle title={axis} width={width} height={HEIGHT} />
        </svg>
      )}
      {series.length > 1 && <Legend items={usedSeries(props)} />}
    </div>
  );
}
