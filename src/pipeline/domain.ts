// Where a model's validation applies, and why a new item lies outside that.
import { listOf } from '../core/text.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { Design } from '../learn/observations.ts';
import { type AnyModel, type Domain, groupsOf } from './model.ts';

/** A training item's own nearest distance may be found again with another rounding. */
const ROUNDING = 1e-9;
/** How much more of a molecule an element may make up than it did of any in training. */
const SHARE_SLACK = 0.25;
/** An additive model can be sure of an item that is made of familiar bars, up to this many times as far away. */
const CONFIDENT_REACH = 3;

/** Undefined unless every diagram is of a molecule. */
export function elementShares(diagrams: readonly Diagram[]): Domain['elements'] {
  if (!diagrams.every(({ composition }) => composition)) return undefined;
  const greatest = new Map<string, number>();
  for (const { composition = {} } of diagrams) {
    for (const [symbol, share] of sharesOf(composition))
      greatest.set(symbol, Math.max(share, greatest.get(symbol) ?? 0));
  }
  return [...greatest.keys()].sort().map((symbol) => ({ symbol, greatestShare: greatest.get(symbol) as number }));
}

/** Columns named `C atoms` and so on, for these elements or all. Undefined unless every diagram is of a molecule. */
export function elementCounts(
  diagrams: readonly Diagram[],
  elements = elementShares(diagrams),
): Record<string, Float64Array> | undefined {
  if (!elements || !diagrams.every(({ composition }) => composition)) return undefined;
  const counts = (symbol: string): Float64Array =>
    Float64Array.from(diagrams, (item) => item.composition?.[symbol] ?? 0);
  return Object.fromEntries(elements.map(({ symbol }) => [`${symbol} atoms`, counts(symbol)]));
}

function sharesOf(composition: NonNullable<Diagram['composition']>): [symbol: string, share: number][] {
  const atoms = Object.values(composition).reduce((sum, count) => sum + count, 0);
  return Object.entries(composition).map(([symbol, count]) => [symbol, count / atoms]);
}

export function covariateRanges({ covariates }: Design): Domain['covariates'] {
  return covariates.map(({ name, values }) => {
    const sorted = values.toSorted();
    return { name, least: sorted[0], greatest: sorted[sorted.length - 1] };
  });
}

/** What is known of a new item, besides its row in the design. */
export interface NewItem extends Pick<Diagram, 'composition'> {
  readonly nearestDistance: number;
  readonly pointDimension?: number;
  /** Whether a mixture's spread for it is like those of the training items. */
  readonly confident?: boolean;
}

/** Why the item in row `i` of the design is outside the domain, in words that follow a count; undefined if it is not. */
export function whyOutside(model: AnyModel, item: NewItem, design: Design, i: number): string | undefined {
  const { domain, precomputed, pointDimension } = model;
  const shares = domain.elements && item.composition ? sharesOf(item.composition) : [];
  const greatestShare = (symbol: string): number | undefined =>
    domain.elements?.find((element) => element.symbol === symbol)?.greatestShare;
  const unseen = shares.map(([symbol]) => symbol).filter((symbol) => greatestShare(symbol) === undefined);
  if (unseen.length > 0) return `with ${listOf(unseen.sort())}, which no training molecule has`;
  const excess = shares.find(([symbol, share]) => share > (greatestShare(symbol) as number) + SHARE_SLACK);
  if (excess) return `with far more ${excess[0]} than any training molecule`;
  const atoms = Object.values(item.composition ?? {}).reduce((sum, count) => sum + count, 0);
  if (domain.atoms && (atoms < domain.atoms.least || atoms > domain.atoms.greatest)) {
    return 'of a new size, where the training data do not show whether the target is a total';
  }
  if (pointDimension && item.pointDimension && item.pointDimension !== pointDimension) {
    return `with points in ${item.pointDimension} dimensions, not ${pointDimension}`;
  }
  if (item.nearestDistance < -ROUNDING * Math.abs(precomputed?.greatest ?? 0)) {
    return 'with a kernel value above any in training';
  }
  const reach = domain.radius * (item.confident ? CONFIDENT_REACH : 1);
  if (!(item.nearestDistance <= reach * (1 + ROUNDING))) return 'far from every training item';
  const group = design.groups?.levels[design.groups.codes[i]];
  // Validation by group scored the model on groups that it had not seen.
  if (group !== undefined && model.validation.scheme !== 'group' && !groupsOf(model).includes(group)) {
    return 'of a new group';
  }
  const beyond = domain.covariates.find(({ name, least, greatest }) => {
    const value = design.covariates.find((column) => column.name === name)?.values[i] as number;
    return !(value >= least && value <= greatest);
  });
  return beyond && `with ${beyond.name} outside its training range`;
}
