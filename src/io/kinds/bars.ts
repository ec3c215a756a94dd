import { InputError } from '../../core/errors.ts';
import { someOf } from '../../core/faults.ts';
import { channelNameFault, inChannelOrder } from '../../diagram/channel.ts';
import { BAR_COLUMNS, type ColumnDefinition } from '../../diagram/columns.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import { type Bars, barFault } from '../../diagram/diagram.ts';
import { describeFiltration, type Filtration } from '../../diagram/filtration.ts';
import type { DataFile } from '../file.ts';
import { MAX_BARS, MAX_HOMOLOGY_DIMENSION, withCommas } from '../limits.ts';
import { toBoolean } from './stored-filtration.ts';

export function isDimension(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) <= MAX_HOMOLOGY_DIMENSION;
}

/** One cell of a further column; undefined if it is not valid. */
export function columnValue({ greatest }: ColumnDefinition, cell: string): number | undefined {
  const flag = toBoolean(cell);
  const value = flag === undefined ? Number(cell) : Number(flag);
  return Number.isInteger(value) && value >= 0 && value <= greatest ? value : undefined;
}

interface BarList {
  readonly dimension: number | null;
  /** Births and deaths in turn: first those that are `packed`, and then the `loose`. */
  packed: Float64Array;
  loose: number[];
  /** Sparse lists, in the order of `BAR_COLUMNS`. */
  columns: number[][] | undefined;
}

const NONE_PACKED = new Float64Array();

/** Gathers the bars of one diagram, or of one named channel, in any order of homology dimension. */
export class BarCollector {
  #lists: readonly BarList[] = [];

  /** Records a dimension, even if it gets no bars. These methods return what is wrong, if anything is. */
  declare(dimension: number | null): string | undefined {
    if (this.#listOf(dimension)) return undefined;
    if (dimension !== null && !isDimension(dimension)) {
      return `the homology dimension ${dimension} is not a whole number from 0 to ${MAX_HOMOLOGY_DIMENSION}`;
    }
    if (this.#lists.length > 0 && (dimension === null || this.#listOf(null))) {
      return 'some bars have a homology dimension and others have none';
    }
    // Adding 0 turns -0 into 0.
    const list = {
      dimension: dimension === null ? null : dimension + 0,
      packed: NONE_PACKED,
      loose: [],
      columns: undefined,
    };
    this.#lists = this.#lists.concat(list);
    return undefined;
  }

  /** `values` are the bar's own in `BAR_COLUMNS`. */
  add(dimension: number | null, birth: number, death: number, values?: readonly number[]): string | undefined {
    const fault = barFault(birth, death);
    if (fault) return `the bar (${birth}, ${death}) ${fault}`;
    const list = this.#listOf(dimension);
    if (!list) return this.declare(dimension) ?? this.add(dimension, birth, death, values);
    const count = (list.packed.length + list.loose.length) >> 1;
    if (count >= MAX_BARS) return `there are more bars than the limit of ${withCommas(MAX_BARS)}`;
    for (let c = 0; values && c < values.length; c++) {
      if (!values[c]) continue;
      list.columns ??= BAR_COLUMNS.map(() => []);
      list.columns[c][count] = values[c];
    }
    list.loose.push(birth, death);
    return undefined;
  }

  hasBarsIn(dimension: number | null): boolean {
    const list = this.#listOf(dimension);
    return list !== undefined && list.packed.length + list.loose.length > 0;
  }

  /** Moves the first run of bars off the heap, where the garbage collector would copy those of every diagram. */
  rest(): void {
    for (const list of this.#lists) {
      if (list.packed !== NONE_PACKED || list.loose.length === 0) continue;
      list.packed = new Float64Array(list.loose);
      list.loose = [];
    }
  }

  bars(): Bars[] {
    if (this.#lists.length === 0) this.declare(null);
    const bars = this.#lists.map(toBars);
    return bars.length > 1 ? bars.sort(inChannelOrder) : bars;
  }

  #listOf(dimension: number | null): BarList | undefined {
    const lists = this.#lists;
    for (let i = 0; i < lists.length; i++) if (lists[i].dimension === dimension) return lists[i];
    return undefined;
  }
}

function toBars({ dimension, packed, loose, columns }: BarList): Bars {
  let points = packed;
  if (packed === NONE_PACKED || loose.length > 0) {
    points = new Float64Array(packed.length + loose.length);
    points.set(packed);
    points.set(loose, packed.length);
  }
  if (!columns) return { dimension, points };
  const filled = BAR_COLUMNS.flatMap(({ name, Type }, c) =>
    columns[c].length > 0 ? [[name, new Type(Object.assign(columns[c], { length: points.length / 2 }))]] : [],
  );
  return { dimension, points, ...Object.fromEntries(filled) };
}

/** The bars of one diagram that share a channel's name, or that have none. */
export interface CollectedChannel {
  readonly channel?: string;
  readonly collector: BarCollector;
  readonly filtration?: Filtration;
}

/** A filtration that all the channels share becomes the diagram's. `place` is for messages. */
export function joinChannels(place: string, name: string, channels: readonly CollectedChannel[]): Diagram {
  if (channels.length === 1 && channels[0].channel === undefined) {
    const { collector, filtration } = channels[0];
    return filtration ? { name, bars: collector.bars(), filtration } : { name, bars: collector.bars() };
  }
  const ways = new Set(channels.map(({ filtration }) => filtration && describeFiltration(filtration)));
  const shared = ways.size === 1 ? channels[0].filtration : undefined;
  const bars = channels.flatMap(({ channel, collector, filtration }) => {
    const fault = channel !== undefined && channelNameFault(channel);
    if (fault) throw new InputError(`${place}: ${fault}`);
    const own = { ...(channel !== undefined && { channel }), ...(!shared && filtration && { filtration }) };
    return collector.bars().map((list) => ({ ...own, ...list }));
  });
  return { name, bars: bars.sort(inChannelOrder), ...(shared && { filtration: shared }) };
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
