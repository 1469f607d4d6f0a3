/** A stretch of the critical path on a strip, which is -1 if its thread is not shown. */
export interface Stretch {
  strip: number;
  from: number;
  to: number;
}

/** Lines between many stretches would hide the strips. */
export const isJoined = (stretches: Stretch[]) => stretches.length <= 250;

/** The critical path, to lie over `strips` strips that are `length` seconds long. */
export function PathLine(props: { stretches: Stretch[]; strips: number; length: number }) {
  const { stretches, strips, length } = props;
  const x = (time: number) => ((1000 * time) / length).toFixed(2);
  let [along, across] = ["", ""];
  stretches.forEach(({ strip, from, to }, index) => {
    if (strip < 0) return;
    along += `M${x(from)} ${strip + 0.5}H${x(to)}`;
    const next = stretches[index + 1]?.strip ?? -1;
    if (next >= 0 && isJoined(stretches)) across += `M${x(to)} ${strip + 0.5}V${next + 0.5}`;
  });
  return (
    <svg
      class="path-line"
      role="img"
      aria-label="The critical path"
      viewBox={`0 0 1000 ${strips}`}
      preserveAspectRatio="none"
    >
      <path class="halo" d={along} />
      <path class="across" d={across} />
      <path class="along" d={along} />
    </svg>
  );
}
