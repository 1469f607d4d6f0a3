const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGITS = new Uint8Array(128);
for (let digit = 0; digit < ALPHABET.length; digit++) DIGITS[ALPHABET.charCodeAt(digit)] = digit;

export const NANOSECOND = 1e-9;

/** Reads what reports/html/packed_numbers.h wrote. */
export class Unpacker {
  private at = 0;

  constructor(private readonly text: string) {}

  get hasMore(): boolean {
    return this.at < this.text.length;
  }

  /** 0 past the end. */
  next(): number {
    let value = 0;
    for (let weight = 1; this.at < this.text.length; weight *= 32) {
      const digit = DIGITS[this.text.charCodeAt(this.at++)] ?? 0;
      value += (digit & 31) * weight;
      if (digit < 32) break;
    }
    return value;
  }

  skip(count: number): void {
    while (count-- > 0) this.next();
  }
}
