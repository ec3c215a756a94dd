// All that there is to know of an estimator. A new one is a file in estimators/ and a line in the list in estimator.ts.
import type { OptionDefinitions, StoredForm } from '../core/options.ts';
import type { Repair } from '../kernel/spectrum.ts';
import type { Design } from './observations.ts';
import type { LearningTask, Training } from './training.ts';
import type { KernelBlock } from './view.ts';

/** The options that belong to one estimator or another. */
export interface EstimatorOptions {
  /** λ, for Krein ridge and the Krein SVM. Default: chosen by validation. */
  readonly regularisation?: number;
  /** For `knn`. Default: chosen by validation. */
  readonly neighbours?: number;
  /** How ridge regression and the SVM treat negative eigenvalues. Default: `flip`, which gives the Krein models. */
  readonly repair?: Repair;
  /** How many items the others are compared with. Default: all up to 2,000; then up to 1,500, or 500 for Krein ridge. */
  readonly landmarks?: number;
}

/** `Fitted` is plain data, whose arrays run over the reference items. */
export interface EstimatorDefinition<Name extends string = string, Fitted = object> {
  readonly name: Name;
  /**
   * How it uses a kernel, which decides how its bandwidth is sought. A `machine` solves for coefficients, a `smoother`
   * takes kernel values as weights, and `ranks` need only the order of distances, and so no bandwidth.
   */
  readonly uses: 'machine' | 'smoother' | 'ranks';
  readonly options?: Partial<OptionDefinitions<EstimatorOptions>>;
  readonly takesCovariates?: boolean;
  readonly stored: { readonly [Field in keyof Fitted]-?: StoredForm };
  /** Refuses a task that it cannot do. */
  check?(task: LearningTask): void;
  /** Whether it is among the choices when no model is named. Default: yes. */
  triedUnasked?(task: LearningTask): boolean;
  /** The values of its own setting to try, such as λ, given this many reference items. Default: it has none. */
  settings?(options: EstimatorOptions, references: number): readonly number[];
  /** Whether each setting starts from the solution of the one before. */
  readonly warmStarts?: boolean;
  /** One model for each setting. */
  fit(training: Training, bandwidth: number, settings: readonly number[]): Fitted[];
  /** At the rows of `cross`: one output for a regression, or a score for each class. NaN where no item is in reach. */
  outputs(fitted: Fitted, cross: KernelBlock, bandwidth: number, design: Design): Float64Array[];
}
