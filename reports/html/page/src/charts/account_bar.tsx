import { sum } from "d3-array";
import { percent, ratio, seconds, span } from "../ui/format";
import type { Figure } from "../ui/format";
import { Swatch } from "../ui/layout";
import type { Series } from "./series";

/** One bar of where the time went. A class whose time is null was not measured. */
export function AccountBar({ classes, times }: { classes: Series[]; times: Figure[] }) {
  const total = sum(times);
  const parts = classes
    .map((series, index) => ({ ...series, time: times[index], share: ratio(times[index], total) }))
    .filter(({ time }) => time);
  const unknown = classes.filter((_, index) => times[index] == null).map(({ label }) => label);
  return (
    <div class="account">
      <div class="stack" aria-hidden="true">
        {parts.map(({ label, colour, time, share }) => (
          <i
            style={{ width: span(share ?? 0), background: colour }}
            data-tip={`${label}\n${seconds(time)} (${percent(share)})`}
          />
        ))}
      </div>
      <ul aria-label="Time by class">
        {parts.map(({ label, colour, time, share }) => (
          <li>
            <Swatch colour={colour} />
            {label}
            <div>
              <b>{percent(share)}</b>
              <span class="muted">{seconds(time)}</span>
            </div>
          </li>
        ))}
        {unknown.length > 0 && (
          <li class="muted">
            Not measured:
            <br />
            {unknown.join(", ")}
          </li>
        )}
      </ul>
    </div>
  );
}
