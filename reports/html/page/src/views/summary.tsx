import { AccountBar } from "../charts/account_bar";
import { Gauge } from "../charts/gauge";
import { link } from "../ui/address";
import { counted, seconds } from "../ui/format";
import { Card, Notices } from "../ui/layout";
import { Findings } from "./findings";
import { FunctionTable } from "./function_table";
import { AccountByRank } from "./rank_charts";
import type { ViewProps } from "./shared";
import { RegionTable } from "./site_table";
import { TimelineInBrief } from "./timeline";

function PartialRun({ report: { job, detail } }: ViewProps) {
  return (
    <section class="card partial" aria-label="Partial run">
      <h2>This run did not reach its end</h2>
      <ul>
        {[...job.run.notices, ...detail.standstill].map((sentence) => (
          <li>{sentence}</li>
        ))}
      </ul>
    </section>
  );
}

export function SummaryView(props: ViewProps) {
  const { job, detail, classes, words } = props.report;
  return (
    <>
      <section class="card hero" aria-label="Score">
        <a
          href={link({}, "efficiency")}
          data-tip={"Score\nThe percentage of all threads' time that went into computing."}
        >
          <Gauge score={job.score} />
        </a>
        <div>
          <p class="verdict">{job.verdict}</p>
          <p class="muted caption">
            Where the {seconds(job.time.total_s)} of all threads went
            {job.run.complete && job.run.notices.length > 0 && (
              <button
                class="plain"
                onClick={() => document.querySelector(".notices")?.scrollIntoView()}
              >
                {counted(job.run.notices.length, "notice")} below
              </button>
            )}
          </p>
          <AccountBar classes={classes} times={words.classes.map(({ key }) => job.time[key])} />
          {detail.trace && (
            <p class="muted exact">
              The waits are exact, from the run's trace, which also gives its{" "}
              <a href={link({}, "timeline")}>critical path</a>.
            </p>
          )}
        </div>
      </section>
      {!job.run.complete && <PartialRun {...props} />}
      <Card
        title="What to fix"
        note={
          job.findings.length > 1 &&
          "The largest gain first. Gains can overlap, so do not add them up."
        }
      >
        <Findings {...props} />
      </Card>
      {job.run.complete && <Notices notices={job.run.notices} />}
      <div class="pair">
        <div class="column">
          <AccountByRank {...props} />
          <TimelineInBrief {...props} />
        </div>
        {!!job.sampling?.samples && (
          <Card title="Hottest functions" note="Their own compute time, summed over the threads.">
            <FunctionTable {...props} brief />
          </Card>
        )}
      </div>
      <Card
        title="Regions"
        note="MPI calls, OpenMP constructs and your own regions, summed over the threads."
      >
        <RegionTable {...props} firstRows={8} />
      </Card>
    </>
  );
}
