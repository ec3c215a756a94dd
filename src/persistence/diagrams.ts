import { type Context, withContext } from '../compute/context.ts';
import { checkPositive, InputError } from '../core/errors.ts';
import { tooLarge } from '../core/workspace.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { Filtration, FiltrationKind } from '../diagram/filtration.ts';
import { checkDimensions } from '../diagram/select.ts';
import { filtrationOf, type PersistenceOptions, settingsOf } from './options.ts';
import { planSample, pointCount } from './plan.ts';
import { defaultKind, prepareSample } from './prepare.ts';
import type { SampleInput } from './sample.ts';
import { computeItems } from './schedule.ts';
import type { Item } from './tasks.ts';
import { toSample } from './validate.ts';

/** The diagram of a sample. */
export interface SampleDiagram extends Diagram {
  readonly filtration: Filtration;
  /** With `subsample`: the bottleneck distance to the diagram of the whole sample is at most this. */
  readonly subsampleError?: number;
}

const DEFAULT_MEMORY_GB = 4;

/**
 * The persistence diagram of each sample, over Z/2 and in float64. Plain lists are named `sample 1`, `sample 2` and
 * so on. Every sample is checked, and one too large for `memoryLimit` refused, before any is computed.
 */
export async function persistenceDiagrams(
  samples: readonly SampleInput[],
  options: PersistenceOptions = {},
): Promise<SampleDiagram[]> {
  const memoryLimit = 1e9 * checkPositive('memoryLimit', options.memoryLimit ?? DEFAULT_MEMORY_GB);
  const items = planItems(samples, options, memoryLimit);
  return withContext(options, async (context) => {
    warnOfEmptyDiagrams(items, context);
    const outcomes = await computeItems(items, memoryLimit, context);
    return items.map(({ sample, filtration }, index) => {
      const { bars, subsampleError } = outcomes[index];
      const diagram = { name: sample.name, bars, filtration };
      return subsampleError === undefined ? diagram : { ...diagram, subsampleError };
    });
  });
}

function planItems(samples: readonly SampleInput[], options: PersistenceOptions, memoryLimit: number): Item[] {
  if (!Array.isArray(samples)) throw new InputError('samples must be a list; put a single sample in brackets');
  const settings = settingsOf(options);
  const requested = options.dimensions === undefined ? undefined : checkDimensions(options.dimensions);
  const filtrations: Partial<Record<FiltrationKind, Filtration>> = {};
  return Array.from(samples, (input, index) => {
    const given = toSample(input, `sample ${index + 1}`);
    const kind = options.filtration ?? defaultKind(given, settings);
    filtrations[kind] ??= filtrationOf(kind, settings);
    const filtration = filtrations[kind];
    const sample = prepareSample(given, kind, settings, memoryLimit);
    const dimensions = requested ?? [kind === 'sublevel' ? 0 : 1];
    const plan = planSample(sample, filtration, dimensions[dimensions.length - 1]);
    if (plan.bytes > memoryLimit) throw tooLarge(sample.name, plan.bytes, memoryLimit, plan.remedy);
    return { sample, filtration, dimensions, plan };
  });
}

function warnOfEmptyDiagrams(items: readonly Item[], { onWarning }: Context): void {
  const bare = items.filter(({ sample }) => sample.kind === 'points' && pointCount(sample) === 0);
  if (bare.length > 0) {
    const others = bare.length > 1 ? ` and ${bare.length - 1} more` : '';
    const fault = `no atom of ${bare[0].filtration.elements?.replaceAll(' ', ' or ')} is in ${bare[0].sample.name}${others}`;
    if (bare.length === items.length) throw new InputError(fault);
    onWarning(`${fault}; their diagrams are empty`);
  }
  const series = items.find(
    ({ sample, dimensions }) => sample.kind === 'grid' && sample.shape.length < 2 && dimensions[0] > 0,
  );
  if (series) onWarning(`${series.sample.name} is a series, which has bars in dimension 0 only`);
}
