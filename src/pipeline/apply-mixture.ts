// A fitted mixture, applied to new diagrams.
import type { Context } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { selectBars } from '../diagram/select.ts';
import type { Joint } from '../learn/mixture/additive.ts';
import { designColumns, type Mixture, widthsOf } from '../learn/mixture/mixture.ts';
import { applyProcess, type MixtureData, type Process } from '../learn/mixture/process.ts';
import { Sources } from '../learn/mixture/sources.ts';
import type { Design } from '../learn/observations.ts';
import { indices } from '../learn/view.ts';
import type { Model } from './model.ts';
import type { NewBatch } from './new-items.ts';

/** New items, and after them the model's references. */
interface NewJoint extends Joint {
  readonly rows: Int32Array;
}

export function joinReferences(context: Context, model: Model, given: readonly Diagram[], design: Design): NewJoint {
  const mixture = model.estimator as Mixture;
  const [first, ...others] = model.references;
  // The name is for messages about diagrams that do not match these.
  const own = [{ ...first, name: 'the model', filtration: model.filtration }, ...others];
  const diagrams = selectBars([...given, ...own], model.kernel);
  if (diagrams[0].bars.length !== mixture.basis.frames.length) {
    throw new InputError(`${given[0].name} has other channels than the diagrams that the model was fitted to`);
  }
  const bare = mixture.basis.elements.length > 0 && given.find(({ composition }) => !composition);
  if (bare) throw new InputError(`the model counts atoms, and ${bare.name} has no elements; give it the molecules`);
  const covariates = designColumns(design, mixture.groups).map((column, k) =>
    Float64Array.from([...column, ...mixture.columns[k]]),
  );
  const references = indices(own.length).map((place) => given.length + place);
  const sources = new Sources(context, mixture.basis, { diagrams, covariates }, given.length, references);
  return { diagrams, sources, rows: indices(given.length), references };
}

export async function applyMixture(mixture: Mixture, { sources, rows, references }: NewJoint): Promise<NewBatch> {
  const { process, factor, unevenness, greatestSpread } = mixture;
  const data: MixtureData = await sources.data();
  const { outputs, spreads } = applyProcess(data, { process, references, factor }, rows);
  const errorSizes = (second: Process): Float64Array => {
    const own = references.subarray(0, second.outputs[0].coefficients.length);
    return applyProcess(data, { process: second, references: own }, rows).outputs[0];
  };
  const squares = await sources.nearness();
  return {
    outputs,
    distances: { ...squares, values: squares.values.map(Math.sqrt) },
    widths: widthsOf(spreads, unevenness && errorSizes(unevenness)),
    confident: Array.from(spreads, (spread, i) => spread <= greatestSpread * (process.total ? data.sizes[i] : 1)),
  };
}
