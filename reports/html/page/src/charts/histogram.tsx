import { extent, range, rollup, sum } from "d3-array";
import { count } from "../ui/format";
import { Columns } from "./columns";

interface Props {
  name: string;
  axis: string;
  colour: string;
  /** Counts by the power of two at which their bucket begins; a power may come several times. */
  buckets: { power: number; count: number }[];
  /** Where the bucket of a power begins. */
  label: (power: number) => string;
}

/** Buckets that double in width, with the empty ones between them. */
export function PowerHistogram({ name, axis, colour, buckets, label }: Props) {
  const counts = rollup(
    buckets,
    (equal) => sum(equal, (each) => each.count),
    (each) => each.power,
  );
  const [first = 0, last = 0] = extent([...counts.keys()].filter((power) => Math.abs(power) < 64));
  return (
    <Columns
      name={name}
      axis={axis}
      series={[{ label: name, colour }]}
      bars={range(first, last + 1).map((power) => ({
        label: `From ${label(power)} to under ${label(power + 1)}`,
        tick: label(power),
        parts: [counts.get(power) ?? 0],
      }))}
      format={count}
    />
  );
}
