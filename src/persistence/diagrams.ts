import { type Context, withContext } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import { checkOptions } from '../core/options.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { Filtration } from '../diagram/filtration.ts';
import { PERSISTENCE_OPTIONS, type PersistenceOptions } from './options.ts';
import type { Sample, SampleInput } from './sample.ts';
import { toSample } from './validate.ts';

/** The diagram of a sample. */
export interface SampleDiagram extends Diagram {
  readonly filtration: Filtration;
  /** With `subsample`: the bottleneck distance to the diagram of the whole sample is at most this. */
  readonly subsampleError?: number;
}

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
  // Loaded on demand, so that a page that starts from diagrams does without the filtrations.
  return (await import('./batch.ts')).singleDiagrams(context, samples, options, newItems);
}
