// The JSON of `waitscope diff` and `waitscope scaling`.
import type { Figures, Placed } from "../model/job";
import type { Figure } from "../ui/format";

export interface RunSummary {
  label: string;
  program: string;
  ranks: number;
  threads: number;
  wall_s: number;
  score: Figure;
  time: Figures;
  factors: Figures;
}

export interface Change {
  before_s: number;
  after_s: number;
}

export interface Diff {
  before: RunSummary;
  after: RunSummary;
  wall_change: number;
  verdict: string;
  notices: string[];
  classes: (Change & { name: string; key: string })[];
  regions: (Change &
    Placed & { name: string; type: string; before_visits: number; after_visits: number })[];
  functions: (Change & { name: string })[];
  findings: (Change & { title: string })[];
  paths: (Change & { frames: string[] })[];
}

export interface ScaledRun extends RunSummary {
  speedup: number;
  ideal: number;
  efficiency: number;
  compute_scaling: Figure;
}

export interface Scaling {
  mode: "strong" | "weak";
  verdict: string;
  notices: string[];
  runs: ScaledRun[];
  limiters: (Placed & { name: string; type: string; lost_s: number; seconds: number[] })[];
}
