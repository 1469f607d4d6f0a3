// The fields of the JSON export (docs/json.md) that the page shows.
import type { Figure } from "../ui/format";
import type { Resources } from "./resources";

export type Figures = Record<string, Figure>;

export interface Placed {
  function?: string | null;
  file?: string | null;
  line?: Figure;
}

interface NamedSite extends Placed {
  name: string | null;
}

export interface Region {
  id: number;
  time_s: number;
  counters: Figures | null;
  derived: Figures | null;
  message_sizes?: { least_bytes: number; count: number }[];
  task_sizes?: { least_s: number; count: number }[];
  iterations?: number;
  chunks?: number;
  schedule?: string;
  hold_time_s?: number;
  contended?: number;
}

export interface Finding {
  kind: string;
  title: string;
  gain_s: number;
  gain_share: number;
  summary: string;
  advice: string;
  evidence: string[];
  cause: Placed & { ranks: number[] };
  site: NamedSite;
}

interface Account {
  score: Figure;
  time: Figures;
  efficiency: Figures;
}

interface RunFacts {
  program: string;
  command: string;
  working_directory: string;
  tool_version: string;
  start_unix_s: number;
  ranks: number;
  ranks_present: number;
  threads: number;
  hosts: string[];
  uses_mpi: boolean;
  uses_openmp: boolean | null;
  wall_s: number;
  startup_s: number;
  shutdown_s: Figure;
  paused_s: number;
  complete: boolean;
  measured: Record<
    "mpi" | "openmp" | "samples" | "counters" | "io" | "threads" | "heap" | "mpi_t",
    boolean
  >;
  notices: string[];
  settings: { section: string; name: string; value: string; ranks: number }[];
}

export interface Communicator {
  name: string;
  created_by: string | null;
  size: number;
  collectives: number;
  collective_bytes_sent: number;
  messages: number;
  bytes: number;
}

export interface Job extends Account, Resources {
  run: RunFacts;
  verdict: string;
  findings: Finding[];
  waits: { site: NamedSite; waiter: number; late: number; wait_s: number }[];
  diagnosis: { noise: string | null; overhead_s: Figure };
  user_regions: (Account & { name: string })[];
  regions: Region[];
  score_table: { type: string; visits: number; time_s: number }[];
  sampling: { samples: number; cut_share: number } | null;
  communicators: Communicator[] | null;
}
