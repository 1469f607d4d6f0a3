import { LinePlot } from "../charts/line_plot";
import type { Curve } from "../charts/line_plot";
import { StackedBars } from "../charts/stacked_bars";
import { NEUTRAL, colourOf, colourOfFactor } from "../model/classes";
import type { Vocabulary } from "../model/detail";
import { figure, placeColumn, text } from "../ui/columns";
import { count, counted, factor, percent, ratio, seconds } from "../ui/format";
import { Card, Notices } from "../ui/layout";
import { Shell } from "../ui/shell";
import { Table } from "../ui/table";
import type { ScaledRun, Scaling } from "./data";

function shape(run: ScaledRun): string {
  return `${counted(run.ranks, "rank")}, ${counted(run.threads, "thread")}`;
}

/** The leaves of the POP tree that any run loses something to. */
function factorCurves(runs: ScaledRun[], { factors }: Vocabulary): Curve[] {
  return factors.flatMap(({ key, label, depth }, index) => {
    const values = runs.map((run) => run.factors[key]);
    const isLeaf = (factors[index + 1]?.depth ?? 0) <= depth;
    if (!isLeaf || values.every((value) => value == null || value > 0.995)) return [];
    const parent = factors
      .slice(0, index)
      .reverse()
      .find((above) => above.depth < depth);
    return {
      label: depth > 1 ? `${parent?.label} ${label.toLowerCase()}` : label,
      colour: colourOfFactor(key),
      values,
    };
  });
}

export function ScalingPage({ scaling, words }: { scaling: Scaling; words: Vocabulary }) {
  const { runs, mode } = scaling;
  const axis = { axis: "Threads in the job", positions: runs.map((run) => run.threads) };
  return (
    <Shell title={`${runs[0]?.program}: ${mode} scaling`} facts={[counted(runs.length, "run")]}>
      <section class="card" aria-label="Verdict">
        <p class="verdict">{scaling.verdict}</p>
      </section>
      <Notices notices={scaling.notices} />
      <div class="pair">
        <Card title="Speed-up" note="Against the smallest run.">
          <LinePlot
            name="Speed-up"
            {...axis}
            format={factor}
            curves={[
              {
                label: "Ideal",
                colour: NEUTRAL,
                reference: true,
                values: runs.map((run) => run.ideal),
              },
              {
                label: "Measured",
                colour: colourOf("compute"),
                values: runs.map((run) => run.speedup),
              },
            ]}
          />
        </Card>
        <Card title="Efficiency" note="The factor that falls fastest is what limits scaling.">
          <LinePlot
            name="Efficiency factors"
            {...axis}
            format={percent}
            curves={[
              {
                label: "Scaling efficiency",
                colour: "var(--ink)",
                values: runs.map((run) => run.efficiency),
              },
              {
                label: "Compute scaling",
                colour: colourOf("compute"),
                values: runs.map((run) => run.compute_scaling),
              },
              ...factorCurves(runs, words),
            ]}
          />
        </Card>
      </div>
      <Card
        title="What stops scaling"
        note="Mean time on a thread in each run (ranks × threads), and the wall time that the largest run loses against ideal scaling."
      >
        <Table<Scaling["limiters"][number]>
          name="What stops scaling"
          rows={scaling.limiters}
          sortBy="Lost"
          firstRows={10}
          columns={[
            text("Name", (row) => row.name, { wide: true }),
            text("Type", (row) => row.type),
            placeColumn(),
            ...runs.map((run, index) =>
              figure<Scaling["limiters"][number]>(
                `${run.ranks} × ${count(run.threads / run.ranks)}`,
                seconds,
                (row) => row.seconds[index],
                { help: shape(run) },
              ),
            ),
            figure("Lost", seconds, (row) => row.lost_s, { bar: NEUTRAL }),
          ]}
        />
      </Card>
      <Card title="Runs" note="The bars show each run's time on an average thread.">
        <StackedBars
          name="Time by class"
          axis="Run"
          series={words.classes.map(({ key, label }) => ({ label, colour: colourOf(key) }))}
          bars={runs.map((run) => ({
            label: shape(run),
            parts: words.classes.map(({ key }) => ratio(run.time[key], run.threads) ?? 0),
          }))}
          format={seconds}
        />
        <Table<ScaledRun>
          name="Runs"
          rows={runs}
          columns={[
            text("Run", (run) => run.label, { wide: true }),
            figure("Ranks", count, (run) => run.ranks),
            figure("Threads", count, (run) => run.threads),
            figure("Wall time", seconds, (run) => run.wall_s),
            figure("Speed-up", factor, (run) => run.speedup),
            figure("Ideal", factor, (run) => run.ideal),
            figure("Scaling efficiency", percent, (run) => run.efficiency),
            figure("Score", count, (run) => run.score),
          ]}
        />
      </Card>
    </Shell>
  );
}
