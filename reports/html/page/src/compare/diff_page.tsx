import { StackedBars } from "../charts/stacked_bars";
import { colourOf } from "../model/classes";
import { useAddress } from "../ui/address";
import { figure, placeColumn, text, visits } from "../ui/columns";
import type { Column } from "../ui/columns";
import { count, factor, percent, ratio, seconds, signed } from "../ui/format";
import type { Figure, Format } from "../ui/format";
import { Card, Empty, Notices, Stat } from "../ui/layout";
import { Shell } from "../ui/shell";
import { Table } from "../ui/table";
import type { Change, Diff, RunSummary } from "./data";
import { DiffFlame, FASTER, SLOWER } from "./diff_flame";

function Changes<Row extends Change>(props: {
  title: string;
  note: string;
  rows: Row[];
  columns: Column<Row>[];
}) {
  const { title, note, rows, columns } = props;
  const change = (row: Row) => row.after_s - row.before_s;
  return (
    <Card title={title} note={note}>
      <Table<Row>
        name={title}
        rows={rows}
        firstRows={10}
        columns={[
          ...columns,
          figure("Before", seconds, (row) => row.before_s),
          figure("After", seconds, (row) => row.after_s),
          figure("Relative", percent, (row) => ratio(change(row), row.before_s), {
            show: (row) =>
              row.after_s > 3 * row.before_s
                ? factor(ratio(row.after_s, row.before_s))
                : signed(percent)(ratio(change(row), row.before_s)),
          }),
          figure("Change", seconds, change, {
            show: (row) => signed(seconds)(change(row)),
            bar: (row) => (change(row) > 0 ? SLOWER : FASTER),
          }),
        ]}
      />
    </Card>
  );
}

export function DiffPage({ diff }: { diff: Diff }) {
  useAddress();
  const { before, after, classes } = diff;
  const both = (format: Format, of: (run: RunSummary) => Figure) =>
    `${format(of(before))} → ${format(of(after))}`;
  return (
    <Shell title={`${after.program}: what changed`} facts={[]}>
      <section class="card" aria-label="Verdict">
        <p class="verdict">{diff.verdict}</p>
        <p class="muted">
          Before: <code>{before.label}</code> After: <code>{after.label}</code>
        </p>
        <dl class="stats">
          <Stat label="Wall time" value={both(seconds, (run) => run.wall_s)} />
          <Stat label="Change" value={signed(percent)(diff.wall_change)} />
          <Stat label="Score" value={both(count, (run) => run.score)} />
          <Stat label="Ranks" value={both(count, (run) => run.ranks)} />
          <Stat label="Threads" value={both(count, (run) => run.threads)} />
        </dl>
        <StackedBars
          name="Time by class"
          axis="Run"
          series={classes.map(({ name, key }) => ({ label: name, colour: colourOf(key) }))}
          bars={[
            { label: "Before", parts: classes.map((row) => row.before_s) },
            { label: "After", parts: classes.map((row) => row.after_s) },
          ]}
          format={seconds}
        />
        <p class="muted">Apart from wall time and gains, times are summed over the threads.</p>
      </section>
      <Notices notices={diff.notices} />
      {diff.findings.length > 0 && (
        <Changes<Diff["findings"][number]>
          title="Findings"
          note="The wall time that each fix would save; 0 where a run has no such finding."
          rows={diff.findings}
          columns={[text("Finding", (row) => row.title, { wide: true })]}
        />
      )}
      <DiffFlame paths={diff.paths} />
      <Changes<Diff["classes"][number]>
        title="Classes of time"
        note="Every thread-second is in one class."
        rows={classes}
        columns={[text("Class", (row) => row.name, { wide: true })]}
      />
      {diff.functions.length ? (
        <Changes<Diff["functions"][number]>
          title="Functions"
          note="Their own compute time, the largest change first."
          rows={diff.functions}
          columns={[text("Function", (row) => row.name, { wide: true })]}
        />
      ) : (
        <Empty title="No functions to compare">
          Both runs need samples: leave <code>WAITSCOPE_SAMPLING</code> at its default.
        </Empty>
      )}
      <Changes<Diff["regions"][number]>
        title="Regions"
        note="MPI calls, OpenMP constructs and your own regions, the largest change first."
        rows={diff.regions}
        columns={[
          text("Region", (row) => row.name, { wide: true }),
          text("In function", (row) => row.function),
          placeColumn(),
          visits((row) => row.before_visits, "Visits before"),
          visits((row) => row.after_visits, "Visits after"),
        ]}
      />
    </Shell>
  );
}
