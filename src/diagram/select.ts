import { checkWhole, InputError } from '../core/errors.ts';
import { didYouMean } from '../core/suggest.ts';
import {
  answersTo,
  type Channel,
  type ChannelChoice,
  channelKey,
  checkChannels,
  inChannelOrder,
  isChosen,
  parseChannelKey,
} from './channel.ts';
import { takeColumns } from './columns.ts';
import type { Bars, Diagram } from './diagram.ts';
import { describeFiltration, type Filtration } from './filtration.ts';

/** Essential bars are kept, dropped, or ended at the given value, which is in the data's own units. */
export type Essential = 'keep' | 'drop' | number;

/** Which bars of the diagrams to use. */
export interface SelectOptions extends ChannelChoice {
  /** Default: `keep`. */
  readonly essential?: Essential;
}

export const SELECT_OPTIONS = ['dimensions', 'channels', 'essential'] as const satisfies (keyof SelectOptions)[];

const NO_POINTS = new Float64Array(0);

/**
 * Makes a batch comparable: afterwards every diagram has the same list of channels, so that `bars[k]` of one
 * corresponds to `bars[k]` of another. Refuses a batch that mixes filtrations. Applying it twice changes nothing.
 */
export function selectBars(diagrams: readonly Diagram[], options: SelectOptions = {}): Diagram[] {
  const { essential = 'keep' } = options;
  if (essential !== 'keep' && essential !== 'drop' && !Number.isFinite(essential)) {
    throw new InputError(`essential must be keep, drop or a finite number, not ${String(essential)}`);
  }
  commonFiltration(diagrams);
  const channels = commonChannels(diagrams, options);
  const superlevel = diagrams.some(({ filtration }) => filtration?.superlevel);
  // Superlevel bars are those of the negated values.
  const signs = channels.map(({ filtration }) => ((filtration ? filtration.superlevel : superlevel) ? -1 : 1));
  return diagrams.map((diagram) => ({
    ...diagram,
    bars: channels.map((channel, k) => {
      const bars = withInfinities(barsIn(diagram, channel, channels.length));
      return essential === 'keep' ? bars : withoutEssential(bars, essential, signs[k], diagram.name);
    }),
  }));
}

/** The filtration of a batch, or undefined unless every diagram records it. Refuses a batch that records two. */
export function commonFiltration(diagrams: readonly Diagram[]): Filtration | undefined {
  const first = diagrams.find((diagram) => diagram.filtration);
  if (!first?.filtration) return undefined;
  const expected = describeFiltration(first.filtration);
  for (const { name, filtration } of diagrams) {
    if (filtration && filtration !== first.filtration && describeFiltration(filtration) !== expected) {
      throw new InputError(
        `cannot compare diagrams of different filtrations: ${first.name} is ${expected} and ${name} is ${describeFiltration(filtration)}`,
      );
    }
  }
  return diagrams.every((diagram) => diagram.filtration) ? first.filtration : undefined;
}

/** Sorts homology dimensions and removes repeats. */
export function checkDimensions(dimensions: readonly number[]): number[] {
  if (!Array.isArray(dimensions) || dimensions.length === 0) {
    throw new InputError('dimensions must be a list of at least one homology dimension');
  }
  return [...new Set(dimensions.map((dimension) => checkWhole('a homology dimension', dimension, 0)))].sort(
    (a, b) => a - b,
  );
}

function commonDimensions(diagrams: readonly Diagram[], requested?: readonly number[]): (number | null)[] {
  const present = new Set<number>();
  for (const { bars } of diagrams) {
    for (const { dimension } of bars) if (dimension !== null) present.add(dimension);
  }
  if (present.size === 0) return requested ? checkDimensions(requested) : [null];
  const dimensions = checkDimensions(requested ?? [...present]);
  // One dimension that happens to be empty everywhere is no fault; asking only for absent ones is.
  if (!dimensions.some((dimension) => present.has(dimension))) {
    throw new InputError(
      `no diagram has homology dimension ${dimensions.join(' or ')}; they have ${checkDimensions([...present]).join(', ')}`,
    );
  }
  return dimensions;
}

function commonChannels(diagrams: readonly Diagram[], choice: ChannelChoice): Channel[] {
  const isPlain = diagrams.every(({ bars }) => bars.every((list) => list.channel === undefined && !list.filtration));
  if (diagrams.length === 0 || (isPlain && !choice.channels)) {
    return commonDimensions(diagrams, choice.dimensions).map((dimension) => ({ dimension }));
  }
  const dimensions = choice.dimensions && checkDimensions(choice.dimensions);
  const channels = choice.channels && checkChannels(choice.channels);
  const present = channelsIn(diagrams);
  const keys = [...present.keys()];
  for (const key of channels ?? []) {
    const asked = parseChannelKey(key);
    if (
      ![...present.values()].some((list) =>
        asked.dimension === null ? answersTo(list, asked.channel) : list.channel === asked.channel,
      )
    ) {
      throw new InputError(
        `no diagram has the channel ${key}${didYouMean(key, keys) || `; they have ${keys.join(', ')}`}`,
      );
    }
    // A channel may happen to have no bars in one of its dimensions.
    if (asked.dimension !== null && !present.has(key)) present.set(key, asked);
  }
  const chosen = [...present.values()].filter(
    (list) => isChosen(list, { dimensions, channels }) && !(dimensions && list.dimension === null),
  );
  if (!chosen.some((list) => keys.includes(channelKey(list)))) {
    throw new InputError(`no channel is of those asked for; the diagrams have ${keys.join(', ')}`);
  }
  if (new Set(chosen.map(({ dimension }) => dimension === null)).size > 1) {
    throw new InputError(`some channels have a homology dimension and others have none: ${keys.join(', ')}`);
  }
  return chosen.sort(inChannelOrder);
}

/** By key. Refuses a channel that was computed in two ways. */
function channelsIn(diagrams: readonly Diagram[]): Map<string, Channel> {
  const present = new Map<string, Channel>();
  const made = new Map<string, { name: string; how: string }>();
  for (const { name, bars, filtration: common } of diagrams) {
    for (const { channel, dimension, filtration, points } of bars) {
      // This is how an empty file, or an empty plain list, comes.
      if (channel === undefined && dimension === null && points.length === 0) continue;
      const key = channelKey({ channel, dimension });
      if (filtration || !present.has(key)) {
        present.set(key, { ...(channel !== undefined && { channel }), dimension, ...(filtration && { filtration }) });
      }
      const own = filtration ?? common;
      if (!own) continue;
      const how = describeFiltration(own);
      const first = made.get(key) ?? { name, how };
      made.set(key, first);
      if (first.how === how) continue;
      throw new InputError(
        `cannot compare channels of different filtrations: ${key} is ${first.how} in ${first.name} and ${how} in ${name}`,
      );
    }
  }
  return present;
}

function barsIn(diagram: Diagram, wanted: Channel, channelCount: number): Bars {
  const { name, bars } = diagram;
  const { channel, dimension } = wanted;
  const found = bars.find((list) => list.dimension === dimension && list.channel === channel);
  if (found) return found;
  if (bars.every((list) => list.channel === undefined)) {
    if (channel !== undefined && bars.some(({ points }) => points.length > 0)) {
      throw new InputError(`${name} does not name its channels, so it cannot be compared in ${channelKey(wanted)}`);
    }
    const unlabelled = channel === undefined && bars.find((list) => list.dimension === null);
    if (unlabelled) {
      if (channelCount === 1 || unlabelled.points.length === 0) return { ...unlabelled, dimension };
      throw new InputError(`${name} does not say which homology dimension its bars have; select one dimension`);
    }
  }
  if (diagram.filtration || bars.some(({ filtration }) => filtration)) {
    const what = channel === undefined ? `homology dimension ${dimension}` : `the channel ${channelKey(wanted)}`;
    throw new InputError(`${name} was computed without ${what}`);
  }
  return { ...wanted, points: NO_POINTS };
}

/** The largest float64 or float32, to the six digits that C prints. Programs that cannot write infinity write these. */
function standsForInfinity(value: number): boolean {
  const size = Math.abs(value);
  return size > 3.4028e38 && (size < 3.4029e38 || (size > 1.7976e308 && size < Infinity));
}

function withInfinities(bars: Bars): Bars {
  const { points } = bars;
  let first = 0;
  while (first < points.length && !standsForInfinity(points[first])) first++;
  if (first === points.length) return bars;
  const replace = (value: number, i: number): number => {
    // Even places are births. A bar with both ends out on one side is left as it is.
    const sign = i % 2 === 0 ? -1 : 1;
    const isFar = sign * value > 0 && sign * points[i ^ 1] < (sign * value) / 2;
    return standsForInfinity(value) && isFar ? sign * Infinity : value;
  };
  return { ...bars, points: points.map(replace) };
}

function withoutEssential(bars: Bars, rule: 'drop' | number, sign: number, name: string): Bars {
  if (bars.points.every(Number.isFinite)) return bars;
  const points: number[] = [];
  const kept: number[] = [];
  for (let i = 0; i < bars.points.length; i += 2) {
    const birth = bars.points[i];
    let death = bars.points[i + 1];
    if (rule === 'drop') {
      if (birth === -Infinity || death === Infinity) continue;
    } else if (birth === -Infinity || (death === Infinity && birth > sign * rule)) {
      const bar = `${sign * birth}, ${sign * death}`;
      throw new InputError(`${name}: the essential bar (${bar}) cannot be capped at ${rule}`);
    } else if (death === Infinity) {
      death = sign * rule + 0;
    }
    points.push(birth, death);
    kept.push(i / 2);
  }
  return { ...bars, points: Float64Array.from(points), ...takeColumns(bars, kept) };
}
