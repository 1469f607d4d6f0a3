import { HeatMap } from "../charts/heat_map";
import { PowerHistogram } from "../charts/histogram";
import { TimeClass } from "../model/classes";
import type { Selection } from "../model/selection";
import { Unpacker } from "../model/unpack";
import { setting } from "../ui/address";
import { bytes, count } from "../ui/format";
import { Card, Choice, Empty, chosen } from "../ui/layout";
import { Menu } from "../ui/menu";
import type { ViewProps } from "./shared";
import { classColour, siteLabel } from "./site_table";

const MEASURES = { bytes: "Bytes", messages: "Messages" };

function trafficOf({ report, groups }: Selection) {
  const selected = new Set(groups.map((group) => group.id));
  const pairs = [];
  for (const numbers = new Unpacker(report.detail.traffic); numbers.hasMore;) {
    const pair = {
      row: numbers.next(),
      column: numbers.next(),
      messages: numbers.next(),
      bytes: numbers.next(),
    };
    if (selected.has(pair.row) || selected.has(pair.column)) pairs.push(pair);
  }
  return pairs;
}

export function Matrix({ report, selection }: ViewProps) {
  const pairs = selection.get(trafficOf);
  const measure = chosen("matrix", MEASURES);
  if (!pairs.length) {
    return (
      <Empty title="Communication matrix">
        These ranks sent no point-to-point messages. Collectives have no pairs to show.
      </Empty>
    );
  }
  return (
    <Card
      title="Communication matrix"
      note={`Point-to-point traffic${report.isGrouped ? ", summed by group" : ""}.`}
      tools={<Choice name="matrix" label="Measure" options={MEASURES} />}
    >
      <HeatMap
        id="pairs"
        name="Communication matrix"
        labels={report.groups.map((group) => group.numbers)}
        rowTitle="Sending rank"
        columnTitle="Receiving rank"
        cells={pairs.map((pair) => ({ row: pair.row, column: pair.column, value: pair[measure] }))}
        format={measure === "bytes" ? bytes : count}
      />
    </Card>
  );
}

function powerOfTwoBytes(power: number): string {
  if (power < 0) return "0 B";
  return `${2 ** (power % 10)} ${["B", "KiB", "MiB", "GiB"][Math.floor(power / 10)]}`;
}

export function MessageSizes({ report }: ViewProps) {
  const sites = report.sites
    .filter((site) => site.whole?.message_sizes)
    .sort((a, b) => (b.whole?.time_s ?? 0) - (a.whole?.time_s ?? 0));
  if (!sites.length)
    return <Empty title="Message sizes">No MPI call of this run moved data.</Empty>;
  const site = sites.find(({ id }) => String(id) === setting("sizes"));
  const buckets = (site ? [site] : sites).flatMap((each) => each.whole?.message_sizes ?? []);
  return (
    <Card title="Message sizes" note="A message counts when sent and when received." wholeJob>
      <Menu
        name="sizes"
        label="Call site"
        current={String(site?.id ?? "")}
        options={[
          { key: "", label: "All calls", section: "Together" },
          ...sites.map((each) => ({
            key: String(each.id),
            label: siteLabel(each),
            section: "One site",
          })),
        ]}
      />
      <PowerHistogram
        name="Message sizes"
        axis="At least this size"
        colour={classColour(report, TimeClass.MpiTransfer)}
        buckets={buckets.map((each) => ({
          power: Math.max(-1, Math.log2(each.least_bytes)),
          count: each.count,
        }))}
        label={powerOfTwoBytes}
      />
    </Card>
  );
}
