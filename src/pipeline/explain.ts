// Splits a mixture's prediction among the bars, and so among the atoms. The work loads on demand.
import { withContext } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import { checkOptions } from '../core/options.ts';
import { PREDICTOR_OPTIONS } from '../learn/observations.ts';
import { DIAGRAM_OPTIONS, type Input } from './diagrams.ts';
import type { AnyModel, Model } from './model.ts';
import type { NewItemOptions } from './new-items.ts';

export interface BarShare {
  /** Its channel's key. */
  readonly channel: string;
  readonly birth: number;
  readonly death: number;
  readonly share: number;
  /** The points of the simplices that create and kill it, counted from 0, where those are known. */
  readonly birthPoints: readonly number[];
  readonly deathPoints: readonly number[];
}

/** prediction = constant + remainder + the shares of the bars and the elements. */
export interface Explanation {
  readonly name: string;
  /** For classes: the predicted class, whose score is what is explained. */
  readonly class?: string;
  readonly prediction: number;
  readonly constant: number;
  /** From the covariates, and the kernels that are not additive. */
  readonly remainder: number;
  readonly bars: readonly BarShare[];
  /** What all the atoms of each element add by their number alone. */
  readonly elements: Readonly<Record<string, number>>;
  /** For a cloud or molecule: each point's part of the shares of the bars and the elements. */
  readonly atoms?: Float64Array;
}

export interface ChannelEffects {
  readonly channel: string;
  /** Its additive kernels' share of the weights. */
  readonly weight: number;
  /** Training bars, each with its share of its item's prediction; for classes, of the last class's score. */
  readonly bars: readonly { readonly birth: number; readonly death: number; readonly effect: number }[];
}

export function explain(
  model: AnyModel,
  inputs: readonly Input[],
  options: NewItemOptions = {},
): Promise<Explanation[]> {
  return withContext(options, async (context) => {
    checkOptions('explain', options, [...PREDICTOR_OPTIONS, ...DIAGRAM_OPTIONS]);
    checkExplains(model);
    return (await import('./shares.ts')).explainItems(context, model as Model, inputs, options);
  });
}

export function checkExplains({ estimator: { model } }: AnyModel): void {
  if (model === 'mixture') return;
  throw new InputError(`a ${model} model has no additive part to explain; fit the default model, mixture`);
}

/** Which parts of the diagram matter, in the channels with the most weight. Only a mixture has any. */
export async function barEffects(model: AnyModel): Promise<ChannelEffects[]> {
  if (model.estimator.model !== 'mixture') return [];
  return withContext({}, async (context) => (await import('./shares.ts')).channelEffects(context, model as Model));
}
