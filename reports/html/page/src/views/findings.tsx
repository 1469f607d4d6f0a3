import type { Finding } from "../model/job";
import { runsOf, runsText } from "../model/numbers_list";
import { link } from "../ui/address";
import { percent, place, seconds, span } from "../ui/format";
import { functionAcrossRanks, functionLink, hottestLine, sourceLink } from "./shared";
import type { ViewProps } from "./shared";

const SITE_VIEWS: Record<string, string> = {
  MPI: "mpi",
  OMP: "openmp",
  PTHREAD: "openmp",
  IO: "resources",
};

/** Labels and addresses of the views that bear a finding out. */
function evidenceLinks(
  { report, selection }: ViewProps,
  finding: Finding,
): [string, string | undefined][] {
  const { cause, site: where } = finding;
  const links: [string, string | undefined][] = [];
  const name = cause.function;
  if (name) {
    const line = sourceLink(report, cause) ? cause : hottestLine(selection, name);
    links.push([`Source, ${place(line.file, line.line)}`, sourceLink(report, line)]);
  }
  if (name && report.paths.some((path) => path.name === name)) {
    links.push(["Callers and callees", functionLink(name)]);
    if (report.lanes.length > 1) {
      links.push(["Across the ranks", functionAcrossRanks(name)]);
    }
  }
  const site = report.sites.find(
    (each) =>
      each.name === where.name &&
      each.file === (where.file ?? "") &&
      each.line === (where.line ?? 0) &&
      each.function === (where.function ?? ""),
  );
  if (site) {
    const view = SITE_VIEWS[site.type];
    const label = [site.name, place(site.file, site.line)].filter(Boolean).join(", ");
    links.push([
      label,
      view
        ? link({ site: site.id }, view)
        : link({ site: site.id, show: "regions", card: "Where the time goes" }, "hotspots"),
    ]);
  }
  if (finding.kind === "placement" || !links.some(([, href]) => href)) {
    const ranks = runsOf(cause.ranks);
    links.push([
      "Ranks and placement",
      link({ ranks: ranks.length < 20 ? runsText(ranks) : "" }, "ranks"),
    ]);
  }
  return links;
}

export function Findings(props: ViewProps) {
  const { findings, diagnosis } = props.report.job;
  return (
    <>
      {!findings.length && (
        <p>No single cause of waiting or overhead costs 2% of the run or more.</p>
      )}
      <ol hidden={!findings.length}>
        {findings.map((finding, index) => (
          <li class="finding">
            <div class="gain">
              <span class="muted">Save about</span>
              <b>{seconds(finding.gain_s)}</b>
              <span class="stack">
                <i style={{ width: span(finding.gain_share) }} />
              </span>
              <span class="muted">{percent(finding.gain_share)} of the run</span>
            </div>
            <div>
              <h3>
                {index + 1}. {finding.title}
              </h3>
              <p>{finding.summary}</p>
              <p class="advice">{finding.advice}</p>
              <div class="links">
                {evidenceLinks(props, finding).map(
                  ([label, href]) => href && <a href={href}>{label}</a>,
                )}
              </div>
              {finding.evidence.length > 0 && (
                <details>
                  <summary>Evidence</summary>
                  <ul>
                    {finding.evidence.map((sentence) => (
                      <li>{sentence}</li>
                    ))}
                  </ul>
                </details>
              )}
            </div>
          </li>
        ))}
      </ol>
      {diagnosis.noise && <p class="muted">{diagnosis.noise}</p>}
    </>
  );
}
