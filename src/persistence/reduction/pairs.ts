import type { Workspace } from '../../core/workspace.ts';

/** Receives the bars of one dimension. */
export interface BarSink {
  /** Whether it needs `cells`. */
  readonly traced?: boolean;
  /** Births and deaths in turn, which it may keep or overwrite, and the numbers of the cells behind them. */
  addAll(points: Float64Array, cells?: Int32Array): void;
}

/** Bars on their way to a sink. They go all at once, so that the loops that find them call nothing. */
export class Pairs {
  readonly points: Float64Array;
  readonly cells: Int32Array | undefined;
  /** Twice the number of bars. There is always room to write one more. */
  length = 0;
  /** What a bar adds to `length`, which is nothing if there is no sink. */
  readonly step: number;
  readonly #sink: BarSink | undefined;

  constructor(most: number, sink: BarSink | undefined, workspace: Workspace) {
    this.step = sink ? 2 : 0;
    this.points = workspace.floats(this.step * most + 2);
    this.cells = sink?.traced ? workspace.ints(this.points.length) : undefined;
    this.#sink = sink;
  }

  add(birth: number, death: number, creator: number, killer: number): void {
    const { points, cells, length } = this;
    points[length] = birth;
    points[length + 1] = death;
    if (cells !== undefined) {
      cells[length] = creator;
      cells[length + 1] = killer;
    }
    this.length += this.step & (0 - +(birth < death));
  }

  /** Sends a copy of the bars so far, and starts again. */
  flush(): void {
    if (this.length > 0) this.#sink?.addAll(this.points.slice(0, this.length), this.cells?.slice(0, this.length));
    this.length = 0;
  }

  send(): void {
    this.#sink?.addAll(this.points.subarray(0, this.length), this.cells);
  }
}
