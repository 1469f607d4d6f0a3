import { StackedBars } from "../charts/stacked_bars";
import { callTree, tally } from "../model/call_tree";
import { seconds } from "../ui/format";
import { Card } from "../ui/layout";
import { functionLink } from "./shared";
import type { ViewProps } from "./shared";

const MOST_CALLS = 12;

export function RankCalls({ report, selection }: ViewProps) {
  const calls = callTree(selection, "function", false).filter((call) => call.self > 0);
  const largest = tally(
    calls.map((call) => ({ call, time: call.self, classes: call.classes })),
  ).slice(0, MOST_CALLS);
  const whose = selection.isWholeJob
    ? "all ranks. Click a rank above for its own"
    : selection.describe();
  return (
    <Card title="Longest calls" note={`Functions and regions by self time, on ${whose}.`}>
      <StackedBars
        name="Longest calls"
        axis="Call"
        series={report.classes}
        bars={largest.map(({ call, classes }) => ({
          label: call.name,
          parts: classes,
          href: () => functionLink(call.name),
        }))}
        format={seconds}
      />
    </Card>
  );
}
