import { checkWhole, InputError } from '../core/errors.ts';
import type { Bars, Diagram } from './diagram.ts';
import { describeFiltration, type Filtration } from './filtration.ts';

/** Essential bars are kept, dropped, or ended at the given value, which is in the data's own units. */
export type Essential = 'keep' | 'drop' | number;

/** Which bars of the diagrams to use. */
export interface SelectOptions {
  /** Homology dimensions. Default: all that the diagrams have. */
  readonly dimensions?: readonly number[];
  /** Default: `keep`. */
  readonly essential?: Essential;
}

export const SELECT_OPTIONS = ['dimensions', 'essential'] as const satisfies (keyof SelectOptions)[];

const NO_POINTS = new Float64Array(0);

/**
 * Makes a batch comparable: afterwards every diagram has the same list of dimensions, so that `bars[k]` of one
 * corresponds to `bars[k]` of another. Refuses a batch that mixes filtrations. Applying it twice changes nothing.
 */
export function selectBars(diagrams: readonly Diagram[], options: SelectOptions = {}): Diagram[] {
  const { essential = 'keep' } = options;
  if (essential !== 'keep' && essential !== 'drop' && !Number.isFinite(essential)) {
    throw new InputError(`essential must be keep, drop or a finite number, not ${String(essential)}`);
  }
  commonFiltration(diagrams);
  // Superlevel bars are those of the negated values.
  const sign = diagrams.some(({ filtration }) => filtration?.superlevel) ? -1 : 1;
  const dimensions = commonDimensions(diagrams, options.dimensions);
  return diagrams.map((diagram) => ({
    ...diagram,
    bars: dimensions.map((dimension) => {
      const bars = withInfinities(barsIn(diagram, dimension, dimensions.length));
      return essential === 'keep' ? bars : withoutEssential(bars, essential, sign, diagram.name);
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

function barsIn(diagram: Diagram, dimension: number | null, dimensionCount: number): Bars {
  const found = diagram.bars.find((bars) => bars.dimension === dimension);
  if (found) return found;
  const unlabelled = diagram.bars.find((bars) => bars.dimension === null);
  if (unlabelled) {
    if (dimensionCount === 1 || unlabelled.points.length === 0) return { ...unlabelled, dimension };
    throw new InputError(`${diagram.name} does not say which homology dimension its bars have; select one dimension`);
  }
  if (diagram.filtration) {
    throw new InputError(`${diagram.name} was computed without homology dimension ${dimension}`);
  }
  return { dimension, points: NO_POINTS };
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
  const cutOff: number[] = [];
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
    cutOff.push(bars.cutOff?.[i / 2] ?? 0);
  }
  return {
    dimension: bars.dimension,
    points: Float64Array.from(points),
    ...(bars.cutOff && { cutOff: Uint8Array.from(cutOff) }),
  };
}
