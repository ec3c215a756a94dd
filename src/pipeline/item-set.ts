// `compare` and `fit` see their items only through this, whether those are diagrams or the rows of a matrix.
import type { Kernel, KernelOwnOptions } from '../kernel/settings.ts';
import type { Candidate } from '../learn/selection/candidate.ts';
import type { FamilyEvidence } from '../learn/selection/families.ts';
import type { Units } from '../learn/selection/units.ts';
import type { CostSource } from '../learn/view.ts';
import type { Domain, Model } from './model.ts';

/** A kernel with its defaults filled in. `precomputed` is the user's own Gram matrix. */
export interface CandidateSettings extends KernelOwnOptions {
  readonly kernel: Kernel | 'precomputed';
}

export interface KernelCandidate extends Candidate {
  readonly settings: CandidateSettings;
}

/** What a model keeps of its items, so as to compare new ones with them. */
export type ItemRecord = Pick<Model, 'references' | 'filtration' | 'precomputed'> & Pick<Domain, 'elements'>;

export interface ItemSet extends FamilyEvidence {
  readonly names: readonly string[];
  /** Puts equal items together. */
  twins(): Units;
  /** Their columns are the landmarks, or else all the items. Of two that do equally well, the earlier is preferred. */
  candidates(): Promise<KernelCandidate[]>;
  /** From every item to those columns, by the measure that a model with this kernel uses for its domain. */
  domainDistances(settings: CandidateSettings): Promise<CostSource>;
  record(settings: CandidateSettings, references: Int32Array): ItemRecord;
}
