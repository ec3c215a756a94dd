import { type Context, withContext } from '../compute/context.ts';
import { checkPositive, InputError } from '../core/errors.ts';
import { checkOptions } from '../core/options.ts';
import { tooLarge } from '../core/workspace.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { Filtration, FiltrationKind } from '../diagram/filtration.ts';
import { checkDimensions } from '../diagram/select.ts';
import { FILTRATIONS, filtrationOf } from './filtrations.ts';
import { elementSymbol, PERSISTENCE_OPTIONS, type PersistenceOptions, settingsOf } from './options.ts';
import { type PlannedSample, pointCount } from './plan.ts';
import { defaultKind } from './prepare.ts';
import type { Sample, SampleInput } from './sample.ts';
import { computeItems } from './schedule.ts';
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
  checkOptions('persistenceDiagrams', options, PERSISTENCE_OPTIONS);
  if (!Array.isArray(samples)) throw new InputError('samples must be a list; put a single sample in brackets');
  const checked = Array.from(samples, (input, index) => toSample(input, `sample ${index + 1}`));
  return withContext(options, (context) => diagramsOfSamples(context, checked, options, false));
}

/**
 * For samples that are already checked. If none has an atom of the wanted elements, that is taken for a mistake,
 * unless they are `newItems` for a model that was fitted with those elements.
 */
export async function diagramsOfSamples(
  context: Context,
  samples: readonly Sample[],
  options: PersistenceOptions,
  newItems: boolean,
): Promise<SampleDiagram[]> {
  const memoryLimit = memoryLimitOf(options);
  const items = planItems(samples, options, memoryLimit);
  warnOfEmptyDiagrams(items, context, newItems);
  const outcomes = await computeItems(items, memoryLimit, context);
  return items.map(({ filtration }, index) => {
    const { bars, subsampleError } = outcomes[index];
    const sample = samples[index];
    return {
      name: sample.name,
      bars,
      filtration,
      ...(subsampleError !== undefined && { subsampleError }),
      ...(sample.kind === 'points' && sample.elements && { composition: countAtoms(sample.elements) }),
    };
  });
}

/** H0 to H2, less those that the samples cannot have or that would cost too much. */
export function usefulDimensions(samples: readonly Sample[], options: PersistenceOptions): number[] {
  const settings = settingsOf(options);
  const top = samples.reduce((least, given) => {
    const definition = FILTRATIONS[options.filtration ?? defaultKind(given, settings)];
    const sample = definition.prepare(given, settings, memoryLimitOf(options));
    return Math.min(least, definition.usefulDimension(sample, settings));
  }, 2);
  return [0, 1, 2].slice(0, Math.max(top, 0) + 1);
}

function memoryLimitOf({ memoryLimit = DEFAULT_MEMORY_GB }: PersistenceOptions): number {
  return 1e9 * checkPositive('memoryLimit', memoryLimit);
}

function planItems(samples: readonly Sample[], options: PersistenceOptions, memoryLimit: number): PlannedSample[] {
  const settings = settingsOf(options);
  const requested = options.dimensions === undefined ? undefined : checkDimensions(options.dimensions);
  const filtrations: Partial<Record<FiltrationKind, Filtration>> = {};
  return samples.map((given) => {
    const kind = options.filtration ?? defaultKind(given, settings);
    const definition = FILTRATIONS[kind];
    filtrations[kind] ??= filtrationOf(kind, settings);
    const filtration = filtrations[kind];
    const sample = definition.prepare(given, settings, memoryLimit);
    const dimensions = requested ?? [definition.defaultDimension];
    const plan = definition.plan(sample, filtration, dimensions[dimensions.length - 1]);
    if (plan.bytes > memoryLimit) throw tooLarge(sample.name, plan.bytes, memoryLimit, plan.remedy);
    return { sample, filtration, dimensions, plan };
  });
}

function countAtoms(elements: readonly string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const text of elements) {
    const symbol = elementSymbol(text);
    counts.set(symbol, (counts.get(symbol) ?? 0) + 1);
  }
  return Object.fromEntries(counts);
}

function warnOfEmptyDiagrams(items: readonly PlannedSample[], { onWarning }: Context, newItems: boolean): void {
  const bare = items.filter(({ sample }) => sample.kind === 'points' && pointCount(sample) === 0);
  if (bare.length > 0) {
    const others = bare.length > 1 ? ` and ${bare.length - 1} more` : '';
    const fault = `no atom of ${bare[0].filtration.elements?.replaceAll(' ', ' or ')} is in ${bare[0].sample.name}${others}`;
    if (bare.length === items.length && !newItems) throw new InputError(fault);
    onWarning(`${fault}; their diagrams are empty`);
  }
  const series = items.find(
    ({ sample, dimensions }) => sample.kind === 'grid' && sample.shape.length < 2 && dimensions[0] > 0,
  );
  if (series) onWarning(`${series.sample.name} is a series, which has bars in dimension 0 only`);
}
