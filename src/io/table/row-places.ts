import { NumberList } from './number-list.ts';

/** The line and the length of each row of numbers. Rows of one length on consecutive lines are kept as one run. */
export class RowPlaces {
  count = 0;
  /** Of the first row. */
  width = 0;
  isEven = true;
  /** The first row, first line and length of each run. */
  readonly #runs: NumberList;
  #line = -1;
  #length = -1;

  constructor(fileName: string) {
    this.#runs = new NumberList(fileName);
  }

  add(line: number, length: number): void {
    if (line !== this.#line + 1 || length !== this.#length) {
      if (this.count === 0) this.width = length;
      this.isEven &&= length === this.width;
      for (const value of [this.count, line, length]) this.#runs.push(value);
      this.#length = length;
    }
    this.#line = line;
    this.count++;
  }

  lengths(): Float64Array {
    const runs = this.#runs.view();
    const lengths = new Float64Array(this.count);
    for (let i = 0; i < runs.length; i += 3) lengths.fill(runs[i + 2], runs[i], runs[i + 3]);
    return lengths;
  }

  /** The line of the number at `index`, counted through all the rows. */
  lineOf(index: number): number {
    const runs = this.#runs.view();
    for (let i = 0, start = 0; i < runs.length; i += 3) {
      const end = start + ((runs[i + 3] ?? this.count) - runs[i]) * runs[i + 2];
      if (index < end) return runs[i + 1] + Math.floor((index - start) / runs[i + 2]);
      start = end;
    }
    return this.#line;
  }
}
