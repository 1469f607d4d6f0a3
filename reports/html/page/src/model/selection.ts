import { CLASS_COUNT, addAll, noTime } from "./classes";
import { joined, named, overlaps, parseRuns } from "./numbers_list";
import type { Run } from "./numbers_list";
import type { Group, Lane, Path, Report } from "./report";
import { NANOSECOND, Unpacker } from "./unpack";

/** The ranks, threads and user region that the views show. */
export class Selection {
  readonly groups: Group[];
  readonly lanes: Lane[];
  /** In the job's user regions, or -1. */
  readonly userRegion: number;
  readonly problem: string;
  private readonly kept = new Map<unknown, unknown>();

  constructor(
    readonly report: Report,
    readonly asked: { ranks: string; threads: string; region: string },
  ) {
    const [ranks, threads] = [parseRuns(asked.ranks), parseRuns(asked.threads)];
    const has = (list: Run[] | undefined, run: Run) => !list?.length || overlaps(list, run);
    const groups = new Set(report.groups.filter(({ runs }) => runs.some((run) => has(ranks, run))));
    this.groups = [...groups];
    this.lanes = report.lanes.filter(
      (lane) => groups.has(lane.group) && has(threads, [lane.thread, lane.last_thread]),
    );
    this.userRegion = report.job.user_regions.findIndex(({ name }) => name === asked.region);
    this.problem = "";
    if (!this.lanes.length) this.problem = "No thread of this run matches.";
    if (asked.region && this.userRegion < 0) this.problem = "This run has no such region.";
    if (!ranks || !threads) this.problem = "Write numbers like 0-3, 8.";
  }

  get hasAllLanes(): boolean {
    return this.lanes.length === this.report.lanes.length;
  }

  get isWholeJob(): boolean {
    return this.hasAllLanes && this.userRegion < 0;
  }

  /** What is really shown, which is more than was asked for where ranks are grouped. */
  describe(): string {
    const ranks = joined(this.groups.flatMap((group) => group.runs));
    const threads = joined(this.lanes.map((lane) => [lane.thread, lane.last_thread]));
    return [
      this.groups.length < this.report.groups.length && named("rank", ranks),
      this.asked.threads && named("thread", threads),
      this.userRegion >= 0 && `inside ${this.asked.region}`,
    ]
      .filter(Boolean)
      .join(", ");
  }

  includes(path: Path): boolean {
    return this.userRegion < 0 || path.userRegions.includes(this.userRegion);
  }

  includesRank(rank: number): boolean {
    return this.groups.some((group) => overlaps(group.runs, [rank, rank]));
  }

  /** Thread-seconds by class. */
  account(lanes: Lane[] = this.lanes): number[] {
    return lanes.reduce((sums, lane) => addAll(sums, this.accountOf(lane)), noTime());
  }

  /** `compute(this)`, worked out once. */
  get<Result>(compute: (selection: Selection) => Result): Result {
    if (!this.kept.has(compute)) this.kept.set(compute, compute(this));
    return this.kept.get(compute) as Result;
  }

  private accountOf(lane: Lane): number[] {
    if (this.userRegion < 0) return lane.time;
    const numbers = new Unpacker(lane.user_time);
    numbers.skip(this.userRegion * CLASS_COUNT);
    return noTime().map(() => numbers.next() * NANOSECOND);
  }
}
