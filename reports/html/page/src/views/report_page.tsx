import type { FunctionComponent } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Report } from "../model/report";
import { Selection } from "../model/selection";
import { link, setting, useAddress } from "../ui/address";
import { counted, seconds } from "../ui/format";
import { Shell } from "../ui/shell";
import { EfficiencyView } from "./efficiency";
import { HotspotsView } from "./hotspots";
import { MpiView } from "./mpi";
import { OpenMpView } from "./openmp";
import { RanksView } from "./ranks";
import { ResourcesView } from "./resources";
import { RunView } from "./run";
import { SelectionBar } from "./selection_bar";
import type { ViewProps } from "./shared";
import { SourceView } from "./source";
import { SummaryView } from "./summary";
import { TimelineView } from "./timeline";

interface View {
  key: string;
  label: string;
  Body: FunctionComponent<ViewProps>;
  /** It describes the job as a whole, and so has no selection. */
  wholeJob?: boolean;
}

const SUMMARY: View = { key: "summary", label: "Summary", Body: SummaryView, wholeJob: true };
const VIEWS: View[] = [
  SUMMARY,
  { key: "efficiency", label: "Efficiency", Body: EfficiencyView },
  { key: "hotspots", label: "Hotspots", Body: HotspotsView },
  { key: "source", label: "Source", Body: SourceView },
  { key: "ranks", label: "Ranks", Body: RanksView },
  { key: "mpi", label: "MPI", Body: MpiView },
  { key: "openmp", label: "OpenMP & threads", Body: OpenMpView },
  { key: "timeline", label: "Timeline", Body: TimelineView },
  { key: "resources", label: "Counters, I/O & memory", Body: ResourcesView },
  { key: "run", label: "Run", Body: RunView, wholeJob: true },
];

export function ReportPage({ report }: { report: Report }) {
  const address = useAddress();
  const view = VIEWS.find(({ key }) => key === address.view) ?? SUMMARY;
  const asked = (name: string) => (view.wholeJob ? "" : setting(name));
  const [ranks, threads, region] = [asked("ranks"), asked("threads"), asked("region")];
  const selection = useMemo(
    () => new Selection(report, { ranks, threads, region }),
    [report, ranks, threads, region],
  );
  // A link within a view may lead to a card that is off the screen.
  const card = setting("card");
  const line = `${setting("file")} ${setting("line")}`;
  useLayoutEffect(() => {
    const target = [...document.querySelectorAll(".card")].find((each) => each.ariaLabel === card);
    if (target) target.scrollIntoView({ block: "nearest" });
    else scrollTo(0, 0);
  }, [view, card, line]);

  const { run } = report.job;
  const facts = [counted(run.ranks, "rank"), counted(run.threads, "thread"), seconds(run.wall_s)];
  const navigation = (
    <nav class="page" aria-label="Views">
      {VIEWS.map(({ key, label }) => (
        <a href={link({}, key)} aria-current={key === view.key ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
  return (
    <Shell
      title={run.program}
      facts={run.complete ? facts : ["Partial run", ...facts]}
      navigation={navigation}
    >
      {!view.wholeJob && <SelectionBar report={report} selection={selection} />}
      {selection.lanes.length > 0 && <view.Body report={report} selection={selection} />}
      {report.detail.pooled_up_to_s > 0 && (
        <p class="muted footnote">
          To keep this page small, call paths of up to {seconds(report.detail.pooled_up_to_s)} each
          are pooled as “[small paths]”, and are missing from the figures of functions and regions.{" "}
          <code>waitscope export</code> has them all.
        </p>
      )}
    </Shell>
  );
}
