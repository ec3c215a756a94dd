import { checkAtLeast, InputError } from '../core/errors.ts';
import type { Filtration, FiltrationKind } from '../diagram/filtration.ts';
import { alpha } from './alpha/definition.ts';
import { cubical, series } from './cubical/definition.ts';
import type { Computation, FiltrationDefinition } from './definition.ts';
import { extended, lowerStar } from './graph/definition.ts';
import type { FiltrationSettings } from './options.ts';
import { isGraph } from './prepare.ts';
import { rips } from './rips/definition.ts';
import type { Sample } from './sample.ts';

const formOf = (sample: Sample): FiltrationDefinition => (isGraph(sample) ? lowerStar : series);

/** Of a series, or of a function on a graph. */
const sublevel: FiltrationDefinition = {
  ...lowerStar,
  prepare: (sample, ...rest) => formOf(sample).prepare(sample, ...rest),
  usefulDimension: (sample, ...rest) => formOf(sample).usefulDimension(sample, ...rest),
  plan: (sample, ...rest) => formOf(sample).plan(sample, ...rest),
  async load() {
    const [ofGraph, ofSeries]: Computation[] = await Promise.all([lowerStar.load(), series.load()]);
    return { compute: (item, ...rest) => (isGraph(item.sample) ? ofGraph : ofSeries).compute(item, ...rest) };
  },
};

export const FILTRATIONS: Readonly<Record<FiltrationKind, FiltrationDefinition>> = {
  alpha,
  rips,
  cubical,
  sublevel,
  extended,
};

/** Refuses settings that mean nothing for this kind of filtration. */
export function filtrationOf(kind: FiltrationKind, settings: FiltrationSettings): Filtration {
  const { settings: own, leastThreshold } = FILTRATIONS[kind];
  const refused = Object.keys(settings).find((name) => !['threshold', 'minPersistence', ...own].includes(name));
  if (refused) throw new InputError(`${refused} does not apply to the ${kind} filtration`);
  checkAtLeast('threshold', settings.threshold ?? 0, leastThreshold);
  return { kind, ...settings };
}
