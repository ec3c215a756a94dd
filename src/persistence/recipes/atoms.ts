// Channels of molecules and crystals: all atoms, each element and each pair of elements.
import { elementSymbol } from '../options.ts';
import { pointCount } from '../plan.ts';
import { MOST_POINTS_FOR_H2 } from '../rips/definition.ts';
import type { Sample } from '../sample.ts';
import type { ChannelFamily } from './family.ts';

/** Pairs grow as the square of the elements, so only the commonest are taken. */
const MOST_ELEMENTS = 16;
const MOST_PAIRS = 21;
/** In ångströms: wider than the gaps of layered crystals. The width of a slab's vacuum must not move a prediction. */
const VACUUM = 7;

export const atomChannels: ChannelFamily = {
  names: 'all, rips, or elements of the data joined by hyphens, as in C or C-O',
  suits: (sample) => sample.kind === 'points' && sample.elements !== undefined,
  defaults(samples, { elements, filtration, pointMetric, threshold }) {
    const allowed = elements?.map(elementSymbol);
    const lists = samples.map((sample) =>
      symbolsOf(sample).filter(
        (symbol) => /^\w+$/.test(symbol) && !/^(H\d+|All)$/.test(symbol) && (allowed?.includes(symbol) ?? true),
      ),
    );
    const singles = commonest(lists.flat(), MOST_ELEMENTS);
    const isSmall = samples.every(
      (sample) => sample.kind === 'points' && !sample.cell && pointCount(sample) <= MOST_POINTS_FOR_H2,
    );
    // A threshold is a radius, and would mean something else to Rips.
    const rips = isSmall && (filtration ?? pointMetric ?? threshold) === undefined ? ['rips'] : [];
    if (singles.length < 2) return rips.length > 0 || samples.some(hasCell) ? ['all', ...rips] : [];
    const pairs = lists.flatMap((list) => list.flatMap((a, i) => list.slice(i + 1).map((b) => `${a}-${b}`)));
    // The one pair of two elements is all atoms again.
    return ['all', ...singles, ...(singles.length > 2 ? commonest(pairs, MOST_PAIRS) : []), ...rips];
  },
  optionsOf(name, samples, { dimensions, vacuum = VACUUM }) {
    const common = samples.some(hasCell) ? { vacuum } : {};
    if (name === 'all') return common;
    // Its H0 would repeat alpha's.
    if (name === 'rips') return { filtration: 'rips', dimensions: dimensions ?? [1, 2] };
    const elements = name.split('-').map(elementSymbol);
    const isPresent = (symbol: string): boolean => samples.some((sample) => symbolsOf(sample).includes(symbol));
    return elements.every(isPresent) ? { ...common, elements } : undefined;
  },
};

function hasCell(sample: Sample): boolean {
  return sample.kind === 'points' && sample.cell !== undefined;
}

function symbolsOf(sample: Sample): string[] {
  const labels = new Set(sample.kind === 'points' ? sample.elements : []);
  return [...new Set([...labels].map(elementSymbol))].sort();
}

function commonest(names: readonly string[], most: number): string[] {
  const counts = new Map<string, number>();
  for (const name of names.toSorted()) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([name]) => name)
    .sort();
}
