import type { Figure } from "../ui/format";

const ARC = "M22.6 97.4A53 53 0 1 1 97.4 97.4";

/** The score, as the filled part of a dial. */
export function Gauge({ score }: { score: Figure }) {
  return (
    <svg
      class="gauge"
      viewBox="0 0 120 112"
      role="img"
      aria-label={`Score: ${score ?? "none"} of 100`}
    >
      <path d={ARC} stroke="var(--sunken)" />
      {!!score && (
        <path d={ARC} stroke="var(--compute)" pathLength={100} stroke-dasharray={`${score} 200`} />
      )}
      <text class="score" x="60" y="70">
        {score ?? "–"}
      </text>
      <text x="60" y="88">
        of 100
      </text>
    </svg>
  );
}
