import type { Reading } from '../core/reading.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { Filtration } from '../diagram/filtration.ts';
import type { Kernel, KernelSettings } from '../kernel/settings.ts';
import { type Estimator, linearPartOf } from '../learn/estimator.ts';
import type { Line } from '../learn/line.ts';
import type { Mixture } from '../learn/mixture/mixture.ts';
import type { Score } from '../learn/scores.ts';
import type { Scheme } from '../learn/selection/folds.ts';
import type { ChannelRecipe } from '../persistence/channels.ts';
import type { Precomputed } from './precomputed.ts';

export type { Score };

/** The result of nested cross-validation. */
export interface Validation extends Score {
  readonly scheme: Scheme | 'given';
  readonly folds: number;
  /** What the targets alone achieve, and then a line on the simplest features. */
  readonly baselines: readonly (Score & { readonly name: string })[];
  /** For each item, the prediction of the fold that held it out: a target, or a place in `classes`. */
  readonly predictions: Float64Array;
}

/** Where the model was validated. */
export interface Domain {
  /** The greatest distance to the nearest reference diagram. */
  readonly radius: number;
  readonly covariates: readonly { readonly name: string; readonly least: number; readonly greatest: number }[];
  /** The numbers of atoms in training, if the data left it open whether the target is a sum over atoms. */
  readonly atoms?: { readonly least: number; readonly greatest: number };
  /** If the items were molecules: their elements, each with the greatest share of a molecule's atoms that it had. */
  readonly elements?: readonly { readonly symbol: string; readonly greatestShare: number }[];
}

/** A fitted and validated model, as plain data that holds all that `predict` needs. */
export interface Model<Name extends string = Kernel | 'mixture'> {
  readonly targetName?: string;
  readonly groupName?: string;
  /** Present for a classification. */
  readonly classes?: readonly string[];
  /** Present if the classes are treated as equally common. */
  readonly balance?: boolean;
  /** The power of a class's score that gives its probability. */
  readonly sharpness?: number;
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
  /** How raw data becomes a mixture's channels. */
  readonly recipes?: readonly ChannelRecipe[];
  /** The number of coordinates of a point, if the inputs were point clouds. */
  readonly pointDimension?: number;
  /** The chosen kernel, with its homology dimensions and bandwidth. Of a mixture, only its channels. */
  readonly kernel: Omit<KernelSettings, 'kernel'> & { readonly kernel: Name };
  readonly estimator: Estimator | Mixture;
  /** On the domain's covariates. The estimator predicts what this leaves. */
  readonly line?: Line;
  /** Present if the last covariates are element counts. */
  readonly elementCounts?: boolean;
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
  /** If the items proved to be near twins with no groups to say so: the number of families. */
  readonly nearTwins?: number;
}

/** A model of diagrams, or of the user's own matrix. */
export type AnyModel = Model<Kernel | 'mixture' | 'precomputed'>;

/** The groups that have an intercept. */
export function groupsOf({ estimator }: AnyModel): readonly string[] {
  if (estimator.model === 'mixture') return estimator.groups;
  return linearPartOf(estimator)?.intercepts.map(({ name }) => name) ?? [];
}

/** The columns that `predict` needs for each new item. */
export function neededColumns(model: AnyModel): { group?: string; covariates: string[] } {
  const { covariates, elements = [] } = model.domain;
  const given = covariates.slice(0, covariates.length - (model.elementCounts ? elements.length : 0));
  return {
    ...(groupsOf(model).length > 0 && { group: model.groupName ?? 'group' }),
    covariates: given.map(({ name }) => name),
  };
}
