import { max, sum } from "d3-array";
import { span } from "../ui/format";
import { Legend } from "../ui/layout";
import { Columns } from "./columns";
import { describe, usedSeries } from "./series";
import type { BarsProps } from "./series";

const MOST_ROWS = 24;

/** One labelled row for each bar, or columns when there are too many. */
export function StackedBars(props: BarsProps & { axis: string }) {
  const { name, series, bars, format } = props;
  if (bars.length > MOST_ROWS) return <Columns {...props} />;
  const longest = max(bars, (bar) => sum(bar.parts)) || 1;
  return (
    <div class="chart">
      <div class="rows" role="list" aria-label={name}>
        {bars.map((bar) => (
          <div role="listitem" data-tip={describe(bar, props)}>
            <span class="label">
              {bar.href ? <a href={bar.href()}>{bar.label}</a> : bar.label}
              {bar.flagged && <span class="tag">outlier</span>}
            </span>
            <span class="stack">
              {series.map(({ colour }, index) => (
                <i style={{ width: span((bar.parts[index] ?? 0) / longest), background: colour }} />
              ))}
            </span>
            <span class="amount">{format(sum(bar.parts))}</span>
          </div>
        ))}
      </div>
      {series.length > 1 && <Legend items={usedSeries(props)} />}
    </div>
  );
}
