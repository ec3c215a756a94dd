import type { Reading } from '../core/reading.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { Filtration } from '../diagram/filtration.ts';
import type { Kernel, KernelSettings } from '../kernel/settings.ts';
import type { Estimator } from '../learn/estimator.ts';
import type { Scheme } from '../learn/selection/folds.ts';
import type { Precomputed } from './precomputed.ts';

/** One of the two, as the task is a regression or a classification. */
export interface Score {
  /** The residual sum of squares. */
  readonly rss?: number;
  /** The share of items given their own class. */
  readonly accuracy?: number;
}

/** The result of nested cross-validation. */
export interface Validation extends Score {
  readonly scheme: Scheme;
  readonly folds: number;
  /** What the targets alone achieve. */
  readonly baselines: readonly (Score & { readonly name: string })[];
  /** For each item, the prediction of the fold that held it out: a target, or a place in `classes`. */
  readonly predictions: Float64Array;
}

/** Where the model was validated. */
export interface Domain {
  /** The greatest distance to the nearest reference diagram. */
  readonly radius: number;
  readonly covariates: readonly { readonly name: string; readonly least: number; readonly greatest: number }[];
  /** If the items were molecules: their elements, each with the greatest share of a molecule's atoms that it had. */
  readonly elements?: readonly { readonly symbol: string; readonly greatestShare: number }[];
}

/** A fitted and validated model, as plain data that holds all that `predict` needs. */
export interface Model<Name extends string = Kernel> {
  readonly targetName?: string;
  readonly groupName?: string;
  /** Present for a classification. */
  readonly classes?: readonly string[];
  /** The training items. */
  readonly names: readonly string[];
  /** Their targets, or their places in `classes`. */
  readonly targets: Float64Array;
  /** How the training files were read. Give it to `readItems` as `like`, to read new files in the same way. */
  readonly reading?: Reading;
  /** Present if it was fitted to the user's own matrix. Its references then have no bars. */
  readonly precomputed?: Precomputed;
  /** How raw data becomes diagrams, if that is known. */
  readonly filtration?: Filtration;
  /** The number of coordinates of a point, if the inputs were point clouds. */
  readonly pointDimension?: number;
  /** The chosen kernel, with its homology dimensions and bandwidth. */
  readonly kernel: Omit<KernelSettings, 'kernel'> & { readonly kernel: Name };
  readonly estimator: Estimator;
  /** λ, for Krein ridge and the Krein SVM. */
  readonly regularisation?: number;
  /** The diagrams that new ones are compared with: all the training items, or the landmarks. */
  readonly references: readonly Diagram[];
  readonly domain: Domain;
  readonly seed: number;
  readonly validation: Validation;
  /** With whole groups left out, if there were groups, unless that scheme was asked for. */
  readonly groupValidation?: Validation;
  /** How many items equal an earlier one, if any do. Each shared its fold with those that it equals. */
  readonly repeats?: number;
  /** Present if the groups proved to be families of near twins. */
  readonly families?: boolean;
}

/** A model of diagrams, or of the user's own matrix. */
export type AnyModel = Model<Kernel | 'precomputed'>;
