export type { LooBaseline } from './baseline.ts';
export type { ModelChoice, ModelName } from './estimator.ts';
export type { Effect } from './estimators/robinson.ts';
export type { Mixture } from './mixture/mixture.ts';
export type { Predictors } from './observations.ts';
export type { BandwidthCurve } from './selection/bandwidth-search.ts';
export type { Scheme } from './selection/folds.ts';
export type { SmootherFit, SmootherName } from './selection/leave-one-out.ts';
export { fitSmoother, predictSmoother, type SmootherOptions } from './selection/smoother.ts';
