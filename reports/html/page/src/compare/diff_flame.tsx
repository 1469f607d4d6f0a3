import { max } from "d3-array";
import { useMemo } from "preact/hooks";
import { FlameGraph, FlameSearch, ancestry } from "../charts/flame_graph";
import type { Frame } from "../charts/flame_graph";
import { seconds, signed, span } from "../ui/format";
import { Card, Choice, Legend, chosen } from "../ui/layout";
import type { Diff } from "./data";

interface DiffFrame extends Frame<DiffFrame> {
  before: number;
  after: number;
  byName: Map<string, DiffFrame>;
}

export const SLOWER = "var(--mpi-wait)";
export const FASTER = "var(--compute)";
const SIDES = { mean: "Mean width", before: "Before", after: "After" };

function buildFrames(paths: Diff["paths"], side: keyof typeof SIDES): DiffFrame[] {
  const frames: DiffFrame[] = [];
  const add = (name: string, parent?: DiffFrame) => {
    const empty = { total: 0, before: 0, after: 0, children: [], byName: new Map() };
    const frame: DiffFrame = { id: frames.length, name, parent, ...empty };
    frames.push(frame);
    parent?.children.push(frame);
    parent?.byName.set(name, frame);
    return frame;
  };
  const root = add("all threads");
  for (const path of paths) {
    const leaf = path.frames.reduce((at, name) => at.byName.get(name) ?? add(name, at), root);
    for (const frame of ancestry(leaf)) {
      frame.before += path.before_s;
      frame.after += path.after_s;
      frame.total = side === "mean" ? (frame.before + frame.after) / 2 : frame[side];
    }
  }
  for (const frame of frames) frame.children.sort((a, b) => b.total - a.total);
  return frames;
}

export function DiffFlame({ paths }: { paths: Diff["paths"] }) {
  const side = chosen("widths", SIDES);
  const frames = useMemo(() => buildFrames(paths, side), [paths, side]);
  const change = (frame: DiffFrame) => frame.after - frame.before;
  // With the floor, the noise between two equal runs stays pale.
  const fullColour = Math.max(
    max(frames, (frame) => Math.abs(change(frame))) ?? 0,
    0.1 * (frames[0]?.total ?? 0),
  );
  return (
    <Card
      title="Differential flame graph"
      note="Stronger colour means a larger change, callees included."
      tools={
        <>
          <FlameSearch />
          <Choice name="widths" label="Widths" options={SIDES} />
        </>
      }
    >
      <Legend
        items={[
          { label: "Takes longer", colour: SLOWER },
          { label: "Takes less", colour: FASTER },
        ]}
      />
      <FlameGraph
        frames={frames}
        colour={(frame) => {
          const strength = span(Math.sqrt(Math.abs(change(frame)) / fullColour));
          return `color-mix(in srgb, ${change(frame) > 0 ? SLOWER : FASTER} ${strength}, var(--rule))`;
        }}
        describe={(frame) =>
          `${frame.name}\n${seconds(frame.before)} → ${seconds(frame.after)} (${signed(seconds)(change(frame))})`
        }
      />
    </Card>
  );
}
