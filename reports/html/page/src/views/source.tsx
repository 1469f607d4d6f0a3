import { max, sum } from "d3-array";
import { describe } from "../charts/series";
import { TimeClass } from "../model/classes";
import type { SourceData } from "../model/detail";
import { lineKey, lineSums } from "../model/lines";
import type { Line } from "../model/lines";
import { setting } from "../ui/address";
import { figure, text } from "../ui/columns";
import { baseName, percent, ratio, seconds, span } from "../ui/format";
import { Card, Empty, Legend } from "../ui/layout";
import { Table } from "../ui/table";
import { SamplingHint, sourceColumn } from "./shared";
import type { ViewProps } from "./shared";

interface Excerpt {
  file: string;
  rows: { number: number; code: string; figures: Line | undefined; time: number }[];
}

const WHY_NOT = {
  missing: "Not found",
  changed: "Changed since the build or the run, so the lines might not match",
  not_source: "Not a regular source file",
};

function excerptsOf(sources: SourceData[], lines: Map<string, Line>): Excerpt[] {
  const excerpts: Excerpt[] = [];
  for (const { file, lines: embedded } of sources) {
    embedded.forEach(([number, code], index) => {
      if (embedded[index - 1]?.[0] !== number - 1) excerpts.push({ file, rows: [] });
      const figures = lines.get(lineKey(file, number));
      excerpts.at(-1)?.rows.push({ number, code, figures, time: sum(figures?.classes ?? []) });
    });
  }
  return excerpts;
}

function isAsked(file: string, line: number): boolean {
  return file === setting("file") && String(line) === setting("line");
}

function holdsAsked({ file, rows }: Excerpt): boolean {
  return rows.some((row) => isAsked(file, row.number));
}

function timeOf({ rows }: Excerpt): number {
  return sum(rows, (row) => row.time);
}

function Listing(props: ViewProps & { excerpt: Excerpt; longest: number; total: number }) {
  const { report, excerpt, longest, total } = props;
  const { file, rows } = excerpt;
  const holders = new Set(rows.map((row) => row.figures?.function).filter(Boolean));
  const chart = { name: file, series: report.classes, bars: [], format: seconds };
  return (
    <div class="excerpt">
      <h3 data-tip={file}>
        {baseName(file)} <span class="muted">{[...holders].join(", ")}</span>
        <span class="amount">{seconds(timeOf(excerpt))}</span>
      </h3>
      {rows.map(({ number, code, figures, time }) => (
        <div
          class={isAsked(file, number) ? "line marked" : time > total / 100 ? "line hot" : "line"}
        >
          <span
            class="margin"
            data-tip={
              figures && describe({ label: `Line ${number}`, parts: figures.classes }, chart)
            }
          >
            <span class="amount">{figures && seconds(time)}</span>
            <span class="amount">{figures && percent(ratio(time, total))}</span>
            <span class="stack">
              {figures?.classes.map((part, index) => (
                <i
                  style={{ width: span(part / longest), background: report.classes[index]?.colour }}
                />
              ))}
            </span>
          </span>
          <span class="amount">{number}</span>
          <pre>{code}</pre>
        </div>
      ))}
    </div>
  );
}

function LeftOut({ sources }: { sources: SourceData[] }) {
  const absent = sources.flatMap(({ file, status }) =>
    status === "read" ? [] : [{ file, status }],
  );
  if (!absent.length) return null;
  return (
    <Card
      title="Files that are not shown"
      note={
        <>
          To add them, point <code>WAITSCOPE_SEARCH_PATH</code> at the sources as they were built,
          with their file times, and run <code>waitscope report DIR --html FILE</code>.
        </>
      }
    >
      <Table<(typeof absent)[number]>
        name="Files that are not shown"
        rows={absent}
        firstRows={6}
        columns={[
          text("File", (row) => row.file, { wide: true }),
          text("Reason", (row) => WHY_NOT[row.status], { wide: true }),
        ]}
      />
    </Card>
  );
}

export function SourceView({ report, selection }: ViewProps) {
  const { sources } = report.detail;
  const lines = selection.get(lineSums);
  const total = sum(selection.account());
  const longest = max(lines.values(), (line) => sum(line.classes)) || 1;
  const excerpts = excerptsOf(sources ?? [], lines)
    .filter((excerpt) => timeOf(excerpt) > 0 || holdsAsked(excerpt))
    .sort((a, b) => Number(holdsAsked(b)) - Number(holdsAsked(a)) || timeOf(b) - timeOf(a));
  const used = report.classes.filter((_, index) =>
    excerpts.some(({ rows }) => rows.some((row) => row.figures?.classes[index])),
  );
  const compute = (line: Line) => line.classes[TimeClass.Compute] ?? 0;
  const table = lines.size > 0 && (
    <Card
      title="Hot and waiting lines"
      note="Compute is estimated from samples; time in calls is measured."
    >
      <Table<Line>
        name="Lines"
        rows={[...lines.values()]}
        sortBy="Time"
        firstRows={6}
        marked={(line) => isAsked(line.file, line.line)}
        columns={[
          sourceColumn(report),
          text("Calls", (line) => [...line.calls].join(", "), { optional: true }),
          text("In function", (line) => line.function, { wide: true }),
          figure("Compute", seconds, compute),
          figure("In calls", seconds, (line) => sum(line.classes) - compute(line)),
          figure("Time", seconds, (line) => sum(line.classes), {
            bar: (line) =>
              report.classes[line.classes.indexOf(Math.max(...line.classes))]?.colour ?? "",
          }),
        ]}
      />
    </Card>
  );
  const isAskedShown = excerpts.some(holdsAsked);

  return (
    <>
      {!isAskedShown && table}
      {!lines.size && (
        <Empty title="No source lines">
          Build the program with <code>-g</code>, which does not slow it. If its debug files lie
          elsewhere, name the place in <code>WAITSCOPE_SEARCH_PATH</code>.
        </Empty>
      )}
      <SamplingHint report={report} />
      {!sources && (
        <Empty title="No source is embedded">
          This page was made with <code>WAITSCOPE_EMBED_SOURCE=off</code>. To see the lines in their
          context, run <code>waitscope report DIR --html FILE</code> without it.
        </Empty>
      )}
      {excerpts.length > 0 && (
        <Card
          title="Excerpts"
          note={
            <>
              These lines of your source are embedded in this file, and go wherever you send it.{" "}
              <code>WAITSCOPE_EMBED_SOURCE=off</code> leaves them out.
            </>
          }
        >
          <Legend items={used} />
          {excerpts.map((excerpt) => (
            <Listing {...{ report, selection, excerpt, longest, total }} />
          ))}
        </Card>
      )}
      {isAskedShown && table}
      <LeftOut sources={sources ?? []} />
    </>
  );
}
