// What reports/html/report_page.cc writes beside the JSON export. An index of -1 means none.

export enum PathKind {
  Pool = -1,
  Root = 0,
  Function,
  Region,
  OffProcessor,
  Runtime,
}

/** The values of aggregator/profile/region_kind.h that the page tells apart. */
export enum RegionKind {
  MpiLifecycle = 11,
  OmpParallel = 30,
  OmpWork = 31,
  OmpTask = 32,
  OmpBarrier = 33,
  OmpLock = 34,
}

export enum ThreadRole {
  Primary,
  OpenMpWorker,
  Program,
}

/** The threads with one number in a group of ranks, summed. Texts are packed numbers. */
export interface LaneData {
  thread: number;
  last_thread: number;
  role: ThreadRole;
  time: number[];
  /** Nanoseconds for each user region and class. */
  user_time: string;
  /** Step to the next path, self ns, wait ns, visits, bytes sent, bytes received. */
  paths: string;
  /** Path, file, line, self ns. */
  lines: string;
  fullest_bin_s: number;
  /** For each bin and activity, percent of the fullest bin. */
  timeline: string;
  counters: number[];
}

export interface GroupData {
  runs: [first: number, last: number][];
  is_outlier: boolean;
  hosts: number[];
  peak_resident_bytes: number;
  lanes: LaneData[];
}

export interface SourceData {
  file: string;
  status: "read" | "missing" | "changed" | "not_source";
  lines: [number: number, text: string][];
}

/** Wall time on the critical path, and how far it is above the mean of the job's threads. */
export interface CriticalTime {
  time_s: number;
  imbalance_s: number;
}

export interface TraceData {
  length_s: number;
  /** By class. */
  time: number[];
  /** A part may be a site, or the compute that leads up to one. */
  parts: (CriticalTime & { name: string; is_sampled: boolean; site?: number; before?: number })[];
  sites: (CriticalTime & { index: number })[];
  ranks: (CriticalTime & { index: number })[];
  /** Rank, thread, beginning in ns, length in ns. */
  segments: string;
  patterns: { label: string; waits: number; wait_s: number }[];
}

/** Comes with every kind of page. */
export interface Vocabulary {
  derived: { key: string; label: string }[];
  classes: { key: string; label: string }[];
  factors: { key: string; depth: number; label: string; meaning: string }[];
}

export interface Detail {
  functions: [index: number, name: string, module: number, file: number, line: number][];
  files: string[];
  modules: string[];
  sites: [type: string, kind: number, name: string, holder: string, file: number, line: number][];
  /** Parent + 1, class of time, and then each + 1: kind, function, site, user region. */
  paths: string;
  pooled_up_to_s: number;
  groups: GroupData[];
  /** Sending group, receiving group, messages, bytes. */
  traffic: string;
  trace: TraceData | null;
  sources: SourceData[] | null;
  timeline_bin_s: number;
  /** Of a run that has not ended: sentences on who waits for whom. */
  standstill: string[];
}
