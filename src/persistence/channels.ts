// The channels that `fit` takes from raw data. The code that chooses and computes them loads on demand.
import type { Context } from '../compute/context.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { Filtration } from '../diagram/filtration.ts';
import type { PersistenceOptions } from './options.ts';
import type { Sample } from './sample.ts';

/** How to compute some channels of any sample. It is plain JSON, so a model can store it. */
export interface ChannelRecipe {
  /** Absent when the samples have just their one usual filtration. */
  readonly channel?: string;
  readonly filtration: Filtration;
  readonly dimensions: readonly number[];
}

export type ChannelOptions = Pick<PersistenceOptions, 'memoryLimit' | 'simplices'>;

/** The recipes that suit these samples, or those that `channels` names. Other options apply to all of them. */
export async function defaultChannels(
  samples: readonly Sample[],
  options: PersistenceOptions & { readonly channels?: readonly string[] } = {},
): Promise<ChannelRecipe[]> {
  return (await import('./recipes/choose.ts')).chooseRecipes(samples, options);
}

/** Each sample's diagram, with the same channels in the same order. A channel with none of its atoms is empty. */
export async function channelDiagrams(
  context: Context,
  samples: readonly Sample[],
  recipes: readonly ChannelRecipe[],
  options: ChannelOptions = {},
): Promise<Diagram[]> {
  return (await import('./batch.ts')).diagramsByRecipe(context, samples, recipes, options);
}
