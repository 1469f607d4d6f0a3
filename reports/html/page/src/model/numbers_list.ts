export type Run = [first: number, last: number];

/** "0-3, 8" as runs; undefined if the text is not such a list. */
export function parseRuns(text: string): Run[] | undefined {
  const runs: Run[] = [];
  for (const word of text.replace(/\s*(-|–|\.\.)\s*/g, "-").split(/[\s,;]+/)) {
    if (!word) continue;
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(word) ?? [];
    if (first === undefined) return undefined;
    const ends = [Number(first), Number(last)];
    runs.push([Math.min(...ends), Math.max(...ends)]);
  }
  return runs;
}

export function overlaps(runs: Run[], [first, last]: Run): boolean {
  return runs.some((run) => run[0] <= last && first <= run[1]);
}

export function joined(runs: Run[]): Run[] {
  const result: Run[] = [];
  for (const [first, last] of [...runs].sort((a, b) => a[0] - b[0])) {
    const previous = result.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else result.push([first, last]);
  }
  return result;
}

export function runsOf(numbers: number[]): Run[] {
  return joined(numbers.map((number) => [number, number]));
}

/** As parseRuns() reads it. */
export function runsText(runs: Run[]): string {
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(",");
}

/** For reading: cut short after a few runs. */
export function runsLabel(runs: Run[]): string {
  const shown = runsText(runs.slice(0, 4)).replaceAll("-", "–").replaceAll(",", ", ");
  return runs.length > 4 ? `${shown}, …` : shown;
}

/** "rank 3" or "ranks 0–2". */
export function named(noun: string, runs: Run[]): string {
  const isOne = runs.length === 1 && runs[0]?.[0] === runs[0]?.[1];
  return `${noun}${isOne ? "" : "s"} ${runsLabel(runs)}`;
}
