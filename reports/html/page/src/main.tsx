import { render } from "preact";
import type { Diff, Scaling } from "./compare/data";
import { DiffPage } from "./compare/diff_page";
import { ScalingPage } from "./compare/scaling_page";
import type { Detail, Vocabulary } from "./model/detail";
import type { Job } from "./model/job";
import { resolve } from "./model/report";
import { installTooltip } from "./ui/tooltip";
import { ReportPage } from "./views/report_page";

/** As reports/html/document.cc writes it: the words, and one of the rest. */
interface Data {
  words: Vocabulary;
  report?: { job: Job; detail: Detail };
  diff?: Diff;
  scaling?: Scaling;
}

function pageOf({ words, report, diff, scaling }: Data) {
  if (report) return <ReportPage report={resolve(report.job, report.detail, words)} />;
  if (diff) return <DiffPage diff={diff} />;
  return scaling && <ScalingPage scaling={scaling} words={words} />;
}

const darkness = matchMedia("(prefers-color-scheme: dark)");
const followSystem = () =>
  (document.documentElement.dataset.theme = darkness.matches ? "dark" : "light");
darkness.addEventListener("change", followSystem);
followSystem();

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as Data;
render(pageOf(data), document.body.appendChild(document.createElement("div")));
installTooltip();
