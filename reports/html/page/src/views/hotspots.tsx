import { sum } from "d3-array";
import { FlameGraph, FlameSearch, isFound } from "../charts/flame_graph";
import { callTree, outermost } from "../model/call_tree";
import type { Call } from "../model/call_tree";
import { setting } from "../ui/address";
import { count, counted, percent, ratio, seconds } from "../ui/format";
import { Card, Choice, Legend, chosen } from "../ui/layout";
import { BottomUp, CallersAndCallees, TopDown, callColour } from "./call_views";
import type { CallsProps } from "./call_views";
import { FunctionTable } from "./function_table";
import { SamplingHint } from "./shared";
import type { ViewProps } from "./shared";
import { RegionTable } from "./site_table";

const GROUPINGS = { function: "Function", module: "Module", file: "File" };
const TIMES = { all: "All time", compute: "Compute" };
const LISTS = {
  functions: [
    "Functions",
    FunctionTable,
    "Compute alone: waiting, spinning and I/O are never a hotspot.",
  ],
  up: ["Bottom-up", BottomUp, "Where the time is spent. Open a row to see on whose behalf."],
  down: ["Top-down", TopDown, "From the program's start inwards, with the hot paths open."],
  calls: ["Callers and callees", CallersAndCallees, "Click a name to move along the calls."],
  regions: [
    "Regions",
    RegionTable,
    "MPI calls, OpenMP constructs and your own regions, timed exactly.",
  ],
} as const;

function Flame({ report, calls }: CallsProps) {
  const total = calls[0]?.total;
  const search = setting("find");
  const found = search ? outermost(calls[0], (call) => isFound(call.name, search)) : [];
  const foundTime = sum(found, (call) => call.total);
  const colours = new Set(calls.map((call) => callColour(report, { call, classes: call.classes })));
  const describe = (call: Call) =>
    [
      call.name,
      `${seconds(call.total)} (${percent(ratio(call.total, total))}), of which self ${seconds(call.self)}`,
      ...(call.visits ? [counted(call.visits, "visit")] : []),
    ].join("\n");
  return (
    <>
      <FlameGraph
        frames={calls}
        colour={(call) => callColour(report, { call, classes: call.classes })}
        describe={describe}
      />
      <div class="caption">
        <Legend items={report.classes.filter(({ colour }) => colours.has(colour))} />
        {search && (
          <b role="status">
            Found {seconds(foundTime)} ({percent(ratio(foundTime, total))})
          </b>
        )}
      </div>
    </>
  );
}

export function HotspotsView({ report, selection }: ViewProps) {
  const [grouping, onlyCompute] = [chosen("by", GROUPINGS), chosen("time", TIMES) === "compute"];
  const calls = callTree(selection, grouping === "function" ? "construct" : grouping, onlyCompute);
  const labels = Object.fromEntries(Object.entries(LISTS).map(([key, [label]]) => [key, label]));
  const hasFunctions = report.job.sampling && grouping === "function";
  if (!hasFunctions) delete labels.functions;
  const [, List, listNote] = LISTS[chosen("show", labels) as keyof typeof LISTS];
  const { sampling } = report.job;
  return (
    <>
      <SamplingHint report={report} />
      <Card
        title="Flame graph"
        note="Width is time. Click to zoom, and to see deeper."
        tools={
          <>
            <FlameSearch />
            <Choice name="time" label="Time to show" options={TIMES} />
            <Choice name="by" label="Group by" options={GROUPINGS} />
          </>
        }
      >
        <Flame {...{ report, selection, calls }} />
      </Card>
      <Card
        title="Where the time goes"
        note={listNote}
        tools={<Choice name="show" label="List" options={labels} />}
      >
        <List
          {...{ report, selection }}
          calls={List === TopDown ? calls : callTree(selection, grouping, onlyCompute)}
        />
      </Card>
      <p class="muted footnote">
        Times are summed over the threads, without MPI_Init and idle OpenMP workers.
        {!!sampling?.samples &&
          ` Functions are estimated from ${count(sampling.samples)} samples, of which ${percent(sampling.cut_share)} had a cut stack.`}
      </p>
    </>
  );
}
