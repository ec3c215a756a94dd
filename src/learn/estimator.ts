// The list of estimators, behind one interface.
import { checkChoice } from '../core/errors.ts';
import type { OptionDefinitions } from '../core/options.ts';
import type { EstimatorDefinition, EstimatorOptions } from './definition.ts';
import { nadarayaWatson } from './estimators/nadaraya-watson.ts';
import { knn } from './estimators/neighbours.ts';
import { kreinRidge } from './estimators/ridge.ts';
import { type PartiallyLinear, robinson } from './estimators/robinson.ts';
import { kreinSvm } from './estimators/svm.ts';
import type { Mixture } from './mixture/mixture.ts';
import type { Design } from './observations.ts';
import type { Training } from './training.ts';
import type { KernelBlock } from './view.ts';

/** Of two that do equally well, the earlier is chosen. */
const LIST = [kreinRidge, kreinSvm, knn, nadarayaWatson, robinson] as const;

type Tagged<Definition> =
  Definition extends EstimatorDefinition<infer Name, infer Fitted> ? { readonly model: Name } & Fitted : never;

/** A fitted model, as plain data. Its arrays run over its reference items. */
export type Estimator = Tagged<(typeof LIST)[number]>;
export type ModelName = Estimator['model'];

export const ESTIMATOR_DEFINITIONS: readonly EstimatorDefinition<ModelName>[] = LIST;
const NAMES: readonly ModelName[] = /* @__PURE__ */ LIST.map(({ name }) => name);
/** `best-single` is the best by validation of the estimators above, on one kernel. */
export type ModelChoice = 'mixture' | 'best-single' | ModelName;
export const MODELS: readonly ModelChoice[] = /* @__PURE__ */ (() => ['mixture', 'best-single', ...NAMES] as const)();
export const ESTIMATOR_OPTIONS: OptionDefinitions<EstimatorOptions> = /* @__PURE__ */ (() =>
  Object.assign({}, ...LIST.map(({ options }) => options)))();

export function estimatorDefinition(model: ModelName): EstimatorDefinition<ModelName> {
  return ESTIMATOR_DEFINITIONS[NAMES.indexOf(checkChoice('model', model, NAMES))];
}

/** One estimator for each setting. */
export function fitEstimators(
  model: ModelName,
  training: Training,
  bandwidth: number,
  settings: readonly number[],
): Estimator[] {
  return estimatorDefinition(model)
    .fit(training, bandwidth, settings)
    .map((fitted) => ({ model, ...fitted }) as Estimator);
}

export function estimatorOutputs(
  estimator: Estimator,
  cross: KernelBlock,
  bandwidth: number,
  design: Design,
): Float64Array[] {
  return estimatorDefinition(estimator.model).outputs(estimator, cross, bandwidth, design);
}

/** The intercepts and slopes of an estimator that has them. */
export function linearPartOf(estimator: Estimator | Mixture): PartiallyLinear | undefined {
  return 'slopes' in estimator ? estimator : undefined;
}

/** The target of a regression, or the code of the class with the highest score. */
export function decide(outputs: readonly Float64Array[]): Float64Array {
  if (outputs.length === 1) return outputs[0];
  return outputs[0].map((first, i) => {
    let best = 0;
    for (let c = 1; c < outputs.length; c++) if (outputs[c][i] > outputs[best][i]) best = c;
    return Number.isNaN(first) ? first : best;
  });
}
