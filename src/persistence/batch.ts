// Plans every sample of a batch, computes them, and puts each one's channels together.
import type { Context } from '../compute/context.ts';
import { checkChoice, InputError } from '../core/errors.ts';
import { tooLarge } from '../core/workspace.ts';
import { inChannelOrder } from '../diagram/channel.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { Filtration } from '../diagram/filtration.ts';
import { checkDimensions } from '../diagram/select.ts';
import type { ChannelOptions, ChannelRecipe } from './channels.ts';
import type { SampleDiagram } from './diagrams.ts';
import { FILTRATIONS, filtrationOf } from './filtrations.ts';
import { elementSymbol, filtrationOptions, memoryLimitOf, type PersistenceOptions, settingsOf } from './options.ts';
import { type PlannedSample, pointCount } from './plan.ts';
import { defaultKind, settingsFor } from './prepare.ts';
import type { Sample } from './sample.ts';
import { computeItems } from './schedule.ts';

export async function singleDiagrams(
  context: Context,
  samples: readonly Sample[],
  options: PersistenceOptions,
  newItems: boolean,
): Promise<SampleDiagram[]> {
  const memoryLimit = memoryLimitOf(options);
  const simplices = checkChoice('simplices', options.simplices ?? false, [true, false]);
  const settings = settingsOf(options);
  const requested = options.dimensions === undefined ? undefined : checkDimensions(options.dimensions);
  const filtrations: Record<string, Filtration> = {};
  const items = samples.map((sample) => {
    const kind = options.filtration ?? defaultKind(sample, settings);
    const { hasSimplices, defaultDimensions } = FILTRATIONS[kind];
    if (simplices && !hasSimplices) throw new InputError(`simplices does not apply to the ${kind} filtration`);
    const own = settingsFor(sample, kind, settings);
    const key = `${kind} ${own.function}`;
    filtrations[key] ??= filtrationOf(kind, own);
    const dimensions = requested ?? defaultDimensions;
    return planItem(sample, { filtration: filtrations[key], dimensions }, simplices, memoryLimit);
  });
  warnOfEmptyDiagrams(items, context, newItems);
  const outcomes = await computeItems(items, memoryLimit, context);
  return outcomes.map(({ bars, subsampleError }, index) => ({
    name: samples[index].name,
    bars,
    filtration: items[index].filtration,
    ...(subsampleError !== undefined && { subsampleError }),
    ...compositionOf(samples[index]),
  }));
}

export async function diagramsByRecipe(
  context: Context,
  samples: readonly Sample[],
  recipes: readonly ChannelRecipe[],
  options: ChannelOptions,
): Promise<Diagram[]> {
  const memoryLimit = memoryLimitOf(options);
  // Recipes may come from a file.
  for (const { filtration } of recipes) filtrationOf(filtration.kind, settingsOf(filtrationOptions(filtration)));
  const items = samples.flatMap((sample) =>
    recipes.map((recipe) => planItem(sample, recipe, options.simplices ?? false, memoryLimit)),
  );
  const onProgress: Context['onProgress'] = (update) =>
    context.onProgress({ ...update, done: update.done / recipes.length, total: samples.length });
  const outcomes = await computeItems(items, memoryLimit, { ...context, onProgress });
  return samples.map((sample, index) => {
    const bars = recipes.flatMap(({ channel, filtration }, k) =>
      outcomes[index * recipes.length + k].bars.map((list) =>
        channel === undefined ? list : { ...list, channel: [channel, list.channel ?? []].flat().join(':'), filtration },
      ),
    );
    const filtration = recipes.find(({ channel }) => channel === undefined)?.filtration;
    return {
      name: sample.name,
      bars: bars.sort(inChannelOrder),
      ...(filtration && { filtration }),
      ...compositionOf(sample),
    };
  });
}

function planItem(
  given: Sample,
  { filtration, dimensions }: ChannelRecipe,
  traced: boolean,
  memoryLimit: number,
): PlannedSample {
  const { kind, ...settings } = filtration;
  const definition = FILTRATIONS[kind];
  const simplices = traced && definition.hasSimplices;
  // Numbered before atoms are selected; points that only come of preparing, such as windows, after.
  const prepared = definition.prepare(simplices ? numbered(given) : given, settings, memoryLimit);
  const sample = simplices ? numbered(prepared) : prepared;
  const plan = definition.plan(sample, filtration, dimensions[dimensions.length - 1]);
  if (plan.bytes > memoryLimit) throw tooLarge(sample.name, plan.bytes, memoryLimit, plan.remedy);
  return { sample, filtration, dimensions, plan, simplices };
}

function numbered(sample: Sample): Sample {
  if (sample.kind !== 'points' || 'sources' in sample) return sample;
  return Object.assign({ sources: new Int32Array(pointCount(sample)).map((_, i) => i) }, sample);
}

function compositionOf(sample: Sample): Pick<Diagram, 'composition' | 'periodic'> {
  if (sample.kind !== 'points') return {};
  return {
    ...(sample.elements && { composition: countAtoms(sample.elements) }),
    ...(sample.cell && { periodic: true }),
  };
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
