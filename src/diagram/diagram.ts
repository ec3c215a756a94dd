import { InputError } from '../core/errors.ts';
import { type Channel, channelKey, channelNameFault } from './channel.ts';
import type { BarColumns, BarSimplices } from './columns.ts';
import type { Filtration } from './filtration.ts';

/** The bars of one channel. */
export interface Bars extends Channel, BarColumns, BarSimplices {
  /** Birth and death of each bar in turn. An essential bar dies at Infinity. */
  readonly points: Float64Array;
}

/** A named persistence diagram. */
export interface Diagram {
  readonly name: string;
  /** One entry for each channel. With `filtration`, these are all that were computed. */
  readonly bars: readonly Bars[];
  /** How it was computed, where known. */
  readonly filtration?: Filtration;
  /** If it was computed from a molecule: how many atoms of each element that had. Files do not keep this. */
  readonly composition?: Readonly<Record<string, number>>;
  /** If it was computed for one cell of something infinite, whose size is arbitrary. Files do not keep this. */
  readonly periodic?: boolean;
}

/** A diagram, or a plain list of `[birth, death]` pairs. */
export type DiagramInput = Diagram | readonly ArrayLike<number>[];

/** Validates a diagram, first building it if it is a plain list, which then takes `listName` as its name. */
export function toDiagram(input: DiagramInput, listName: string): Diagram {
  const diagram = Array.isArray(input) ? fromPairs(input, listName) : (input as Diagram);
  if (!Array.isArray(diagram?.bars)) {
    throw new InputError(`${listName} is neither a diagram nor a list of [birth, death] pairs`);
  }
  checkChannelsDiffer(diagram);
  for (const { points } of diagram.bars) {
    for (let i = 0; i < points.length; i += 2) {
      const fault = barFault(points[i], points[i + 1]);
      if (fault) throw new InputError(`${diagram.name}: bar ${i / 2 + 1} (${points[i]}, ${points[i + 1]}) ${fault}`);
    }
  }
  return diagram;
}

/** Bars are found by their channel's key, so a second list with that key would be lost. */
function checkChannelsDiffer({ name, bars }: Diagram): void {
  for (const { channel } of bars) {
    const fault = channel !== undefined && channelNameFault(channel);
    if (fault) throw new InputError(`${name}: ${fault}`);
  }
  if (bars.length < 2) return;
  const lacks = ({ dimension }: Bars): boolean => typeof dimension !== 'number';
  if (bars.some(lacks) && !bars.every((list) => lacks(list) && list.channel)) {
    throw new InputError(`${name} has several lists of bars, so each needs its homology dimension, or each a channel`);
  }
  const keys = new Set<string>();
  const repeated = bars.find((list, k) => keys.add(channelKey(list)).size === k);
  if (!repeated) return;
  const where = repeated.channel ? `channel ${channelKey(repeated)}` : `homology dimension ${repeated.dimension}`;
  throw new InputError(`${name} has two lists of bars in ${where}; join them, or give each a channel of its own`);
}

/** Validates a batch. Plain lists are named `diagram 1`, `diagram 2` and so on. */
export function toDiagrams(inputs: readonly DiagramInput[], label = 'diagram'): Diagram[] {
  return inputs.map((input, index) => toDiagram(input, `${label} ${index + 1}`));
}

/** What is wrong with a bar, as the end of a sentence, or undefined if nothing is. */
export function barFault(birth: number, death: number): string | undefined {
  if (birth <= death) {
    return birth === Infinity || death === -Infinity ? 'lies wholly at infinity' : undefined;
  }
  return birth > death ? 'dies before it is born' : 'has a value that is not a number';
}

/** The `[birth, death]` pairs of one homology dimension, of a channel's name or key, or of all. */
export function barsOf(diagram: Diagram, which?: number | string): [number, number][] {
  return diagram.bars
    .filter((bars) => which === undefined || [bars.dimension, bars.channel, channelKey(bars)].includes(which))
    .flatMap(({ points }) =>
      Array.from({ length: points.length / 2 }, (_, i): [number, number] => [points[2 * i], points[2 * i + 1]]),
    );
}

function fromPairs(pairs: readonly ArrayLike<number>[], name: string): Diagram {
  const points = new Float64Array(2 * pairs.length);
  for (let i = 0; i < pairs.length; i++) {
    const pair = pairs[i];
    if (pair?.length !== 2 || typeof pair[0] !== 'number' || typeof pair[1] !== 'number') {
      throw new InputError(`${name}: bar ${i + 1} is not a [birth, death] pair of numbers`);
    }
    points[2 * i] = pair[0];
    points[2 * i + 1] = pair[1];
  }
  return { name, bars: [{ dimension: null, points }] };
}
