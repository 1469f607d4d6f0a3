import { greatest } from "d3-array";
import type { ComponentChildren } from "preact";
import { TimeClass } from "../model/classes";
import { lineSums } from "../model/lines";
import { ThreadRole } from "../model/detail";
import type { Placed } from "../model/job";
import { named } from "../model/numbers_list";
import type { Lane, Report } from "../model/report";
import type { Selection } from "../model/selection";
import { link } from "../ui/address";
import { placeColumn } from "../ui/columns";
import type { Column } from "../ui/columns";
import { place } from "../ui/format";
import { Empty } from "../ui/layout";

export interface ViewProps {
  report: Report;
  selection: Selection;
}

function threadLabel(lane: Lane): string {
  const noun = lane.role === ThreadRole.Program ? "pthread" : "thread";
  return named(noun, [[lane.thread, lane.last_thread]]);
}

export function laneLabel(lane: Lane): string {
  return `${lane.group.label}, ${threadLabel(lane)}`;
}

/** The address of a line, if the page has its text. */
export function sourceLink(report: Report, { file, line }: Placed): string | undefined {
  const source = report.detail.sources?.find((each) => each.file === file);
  return source?.lines.some(([number]) => number === line)
    ? link({ file, line }, "source")
    : undefined;
}

/** The line on which a function computes most. */
export function hottestLine(selection: Selection, name: string): Placed {
  const lines = [...selection.get(lineSums).values()].filter((line) => line.function === name);
  return greatest(lines, (line) => line.classes[TimeClass.Compute]) ?? {};
}

export function functionLink(name: string): string {
  return link({ show: "calls", focus: name, card: "Where the time goes" }, "hotspots");
}

export function functionAcrossRanks(name: string): string {
  return link({ of: `function ${name}`, card: "Across the ranks" }, "ranks");
}

function MaybeLink({ href, children }: { href: string | undefined; children: ComponentChildren }) {
  return href ? <a href={href}>{children}</a> : <>{children}</>;
}

export function sourceColumn<Row extends Placed>(report: Report): Column<Row> {
  return {
    ...placeColumn<Row>(),
    show: (row) => (
      <MaybeLink href={sourceLink(report, row)}>{place(row.file, row.line)}</MaybeLink>
    ),
  };
}

export function SamplingHint({ report }: { report: Report }) {
  if (report.job.sampling?.samples) return null;
  return (
    <Empty title="No samples">
      Functions and their lines come from sampling. Leave <code>WAITSCOPE_SAMPLING</code> at its
      default, and profile a run that computes for a second or more. If something else prevented it,
      a notice in the summary says what.
    </Empty>
  );
}
