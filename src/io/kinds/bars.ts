import { someOf } from '../../core/faults.ts';
import { type Bars, barFault } from '../../diagram/diagram.ts';
import type { DataFile } from '../file.ts';
import { MAX_BARS, MAX_HOMOLOGY_DIMENSION, withCommas } from '../limits.ts';

export function isDimension(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) <= MAX_HOMOLOGY_DIMENSION;
}

/** Gathers one diagram's bars, in any order of homology dimension. */
export class BarCollector {
  readonly #lists = new Map<number | null, { points: number[]; cutOff: number[] }>();

  /** Records a dimension, even if it gets no bars. These methods return what is wrong, if anything is. */
  declare(dimension: number | null): string | undefined {
    if (this.#lists.has(dimension)) return undefined;
    if (dimension !== null && !isDimension(dimension)) {
      return `the homology dimension ${dimension} is not a whole number from 0 to ${MAX_HOMOLOGY_DIMENSION}`;
    }
    if (this.#lists.size > 0 && (dimension === null || this.#lists.has(null))) {
      return 'some bars have a homology dimension and others have none';
    }
    this.#lists.set(dimension, { points: [], cutOff: [] });
    return undefined;
  }

  add(dimension: number | null, birth: number, death: number, cutOff = false): string | undefined {
    const fault = barFault(birth, death);
    if (fault) return `the bar (${birth}, ${death}) ${fault}`;
    const list = this.#lists.get(dimension);
    if (!list) return this.declare(dimension) ?? this.add(dimension, birth, death, cutOff);
    if (list.points.length >= 2 * MAX_BARS) return `there are more bars than the limit of ${withCommas(MAX_BARS)}`;
    if (cutOff) list.cutOff.push(list.points.length / 2);
    list.points.push(birth, death);
    return undefined;
  }

  hasBarsIn(dimension: number | null): boolean {
    return Boolean(this.#lists.get(dimension)?.points.length);
  }

  bars(): Bars[] {
    if (this.#lists.size === 0) this.declare(null);
    return [...this.#lists]
      .sort(([a], [b]) => (a ?? 0) - (b ?? 0))
      .map(([dimension, list]) => {
        const points = new Float64Array(list.points);
        if (list.cutOff.length === 0) return { dimension, points };
        const cutOff = new Uint8Array(points.length / 2);
        for (const index of list.cutOff) cutOff[index] = 1;
        return { dimension, points, cutOff };
      });
  }
}

/** The homology dimensions that keys such as `H0` and `H1` name. Undefined if any key is something else. */
export function dimensionsOfKeys(file: DataFile, keys: readonly string[]): number[] | undefined {
  const dimensions = keys.map((key) => Number(/^(?:h|dim(?:ension)?)[ _-]?(\d)$/i.exec(key)?.[1]));
  if (keys.length > 0 && dimensions.every(isDimension)) return dimensions;
  if (keys.length > 1 && keys.length < 5 && keys.every((key, i) => key.replace(/^(arr|dgms?)_?/, '') === `${i}`)) {
    file.warn(
      `${someOf(keys, 4)} are read as ${keys.length} diagrams; if they are homology dimensions, call them H0, H1`,
    );
  }
  return undefined;
}
