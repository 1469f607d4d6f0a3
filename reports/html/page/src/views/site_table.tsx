import { NEUTRAL } from "../model/classes";
import type { TimeClass } from "../model/classes";
import type { Report, Site } from "../model/report";
import { siteSums } from "../model/site_sums";
import type { SiteSum } from "../model/site_sums";
import { link, setting } from "../ui/address";
import { figure, text, visits } from "../ui/columns";
import type { Column } from "../ui/columns";
import { place, seconds } from "../ui/format";
import { Table } from "../ui/table";
import { sourceColumn } from "./shared";
import type { ViewProps } from "./shared";

export function acrossRanks(site: { id: number }): string {
  return link({ of: `site ${site.id}`, card: "Across the ranks" }, "ranks");
}

export function siteLabel(site: Site): string {
  const where = place(site.file, site.line) || site.function;
  return where ? `${site.name} (${where})` : site.name;
}

export function isAskedSite(site: { id: number }): boolean {
  return String(site.id) === setting("site");
}

/** The columns that say which site a row is. */
export function siteColumns<Row extends Site>(
  report: Report,
  title: string,
  href = acrossRanks,
): Column<Row>[] {
  return [
    text(title, (row) => row.name, { show: (row) => <a href={href(row)}>{row.name}</a> }),
    sourceColumn(report),
    text("In function", (row) => row.function, { wide: true }),
  ];
}

export function classColour(report: Report, timeClass: TimeClass): string {
  return report.classes[timeClass]?.colour ?? NEUTRAL;
}

export function RegionTable({ report, selection, firstRows }: ViewProps & { firstRows?: number }) {
  return (
    <Table<SiteSum>
      name="Regions"
      rows={selection.get(siteSums)}
      sortBy="Self"
      firstRows={firstRows}
      marked={isAskedSite}
      columns={[
        text("Type", (row) => row.type),
        ...siteColumns(report, "Region"),
        visits((row) => row.visits),
        figure("Waiting", seconds, (row) => row.wait, {
          optional: true,
          help: "The part of its self time spent waiting for another rank or thread.",
        }),
        figure("Time", seconds, (row) => row.time, { help: "With the regions nested in it." }),
        figure("Self", seconds, (row) => row.self, {
          bar: NEUTRAL,
          help: "Without the regions nested in it.",
        }),
      ]}
    />
  );
}
