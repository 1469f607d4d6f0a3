// The fields of the JSON export that come from counters, probes and MPI_T.
import type { Figure } from "../ui/format";
import type { Figures, Placed } from "./job";

export interface IoUse {
  path: string;
  calls: number;
  time_s: number;
  bytes_read: number;
  bytes_written: number;
  bytes_per_s: Figure;
}

export interface LockWait extends Placed {
  kind: string;
  lock: string | null;
  holder: Placed | null;
  waits: number;
  wait_s: number;
  longest_wait_s: number;
}

export interface HeapPath extends Placed {
  frames: string[];
  peak_bytes: number;
  live_bytes: number;
  allocated_bytes: number;
  estimated: boolean;
}

export interface HostPlacement {
  host: string;
  ranks: number;
  threads: number;
  cores: number;
  allowed_cores: number;
  overlaps: boolean;
  oversubscribed: boolean;
}

export interface ThreadPlacement {
  rank: number;
  thread: number;
  host: string;
  allowed_cores: string;
  used_cores: number[];
  involuntary_switches: number;
  run_delay_s: Figure;
}

export interface MpiControl {
  name: string;
  value: string;
  set_by_user: boolean;
  description: string;
}

export interface MpiValue {
  name: string;
  kind: string;
  total: Figure;
  mean: Figure;
  most: Figure;
  most_rank: number;
  description: string;
  sites: (Placed & { name: string })[];
}

export interface Resources {
  counters: Figures | null;
  derived: Figures | null;
  estimated_counters: string[];
  io: { files: IoUse[] } | null;
  locks: LockWait[] | null;
  memory: { peak_resident_bytes: number; peak_heap_bytes: Figure; heap_paths: HeapPath[] | null };
  placement: { hosts: HostPlacement[]; threads: ThreadPlacement[] } | null;
  concurrency: { busy_threads: number; wall_s: number }[] | null;
  mpi_t: { controls: MpiControl[]; values: MpiValue[] | null };
}
