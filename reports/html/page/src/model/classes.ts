/** Positions in a time account. */
export enum TimeClass {
  Compute,
  MpiWait,
  MpiTransfer,
  OmpSerial,
  OmpImbalance,
  OmpOverhead,
  Lock,
  Io,
}

export const CLASS_COUNT = TimeClass.Io + 1;

/** The colour of a class, from its key in the JSON: "mpi_wait_s" has --mpi-wait. */
export function colourOf(key: string): string {
  return `var(--${key.replace(/_s$/, "").replaceAll("_", "-")})`;
}

export const NEUTRAL = "var(--neutral)";

export function noTime(): number[] {
  return new Array<number>(CLASS_COUNT).fill(0);
}

export function addTo(sums: number[], index: number, amount: number): void {
  sums[index] = (sums[index] ?? 0) + amount;
}

export function addAll(sums: number[], amounts: readonly number[]): number[] {
  for (let index = 0; index < amounts.length; index++) {
    sums[index] = (sums[index] ?? 0) + (amounts[index] ?? 0);
  }
  return sums;
}

/** The class of the part of a path's self time that is waiting. */
export function waitingClass(own: TimeClass): TimeClass {
  if (own === TimeClass.MpiTransfer) return TimeClass.MpiWait;
  return own === TimeClass.Compute ? TimeClass.Lock : own;
}

const FACTOR_CLASSES: Record<string, string> = {
  mpi_communication: "mpi_transfer",
  mpi_load_balance: "mpi_wait",
};

/** A leaf of the POP tree has the colour of the time that lowers it. */
export function colourOfFactor(key: string): string {
  return colourOf(FACTOR_CLASSES[key] ?? key);
}
