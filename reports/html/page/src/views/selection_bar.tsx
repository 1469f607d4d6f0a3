import { go, link } from "../ui/address";
import type { ViewProps } from "./shared";

function NumbersInput({ name, label, value }: { name: string; label: string; value: string }) {
  return (
    <label>
      {label}
      <input
        placeholder="all, or 0-3, 8"
        value={value}
        onChange={(event) => go({ [name]: event.currentTarget.value.trim().replace(/^all$/i, "") })}
      />
    </label>
  );
}

export function SelectionBar({ report, selection }: ViewProps) {
  const { asked, isWholeJob, problem } = selection;
  const regions = report.job.user_regions;
  return (
    <div
      class={isWholeJob ? "selection" : "selection narrowed"}
      role="group"
      aria-label="Selection"
    >
      <NumbersInput name="ranks" label="Ranks" value={asked.ranks} />
      <NumbersInput name="threads" label="Threads" value={asked.threads} />
      {regions.length > 0 && (
        <label>
          Region
          <select
            value={asked.region}
            onChange={(event) => go({ region: event.currentTarget.value })}
          >
            <option value="">Whole run</option>
            {regions.map(({ name }) => (
              <option value={name}>{name.slice(0, 100)}</option>
            ))}
          </select>
        </label>
      )}
      {problem ? (
        <span role="alert">{problem}</span>
      ) : (
        <span role="status" class={isWholeJob ? "muted" : undefined}>
          {isWholeJob ? "Showing the whole job" : `Showing ${selection.describe()}`}
        </span>
      )}
      {(!isWholeJob || problem) && (
        <a href={link({ ranks: null, threads: null, region: null })}>Clear</a>
      )}
    </div>
  );
}
