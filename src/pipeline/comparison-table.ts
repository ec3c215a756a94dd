import { alignTable, formatScore, listOf, wrap } from '../core/text.ts';
import type { DistanceMatrix } from '../distance/index.ts';
import type { Kernel } from '../kernel/settings.ts';
import type { LooBaseline } from '../learn/baseline.ts';
import type { Effect } from '../learn/estimators/robinson.ts';
import type { Score } from '../learn/scores.ts';
import type { SmootherFit } from '../learn/selection/leave-one-out.ts';
import { scoreCells, scoreHeadings } from './score-text.ts';

/** All of a comparison that needs no diagrams. Its lists are in the order of the inputs. */
export interface DistanceComparison {
  readonly names: readonly string[];
  readonly targets: Float64Array;
  readonly groups?: readonly string[];
  /** The groups again, if each was left out whole. */
  readonly families?: readonly string[];
  readonly targetName?: string;
  readonly groupName?: string;
  /** Present if they were given, or if some kernel is a function of them. */
  readonly distances?: DistanceMatrix;
  /** For each kernel, Nadaraya-Watson and then, given groups or covariates, Robinson. */
  readonly models: readonly SmootherFit<Kernel>[];
  readonly baselines: readonly LooBaseline[];
  /** Sentences that a reader of the table needs. */
  readonly notes: readonly string[];
}

/** What `compare` gives for a target of classes. */
export interface ClassComparison extends Pick<DistanceComparison, 'names' | 'targetName' | 'notes'> {
  readonly classes: readonly string[];
  readonly models: readonly (Score & { readonly kernel: string; readonly model: string; readonly bandwidth: number })[];
  readonly baselines: readonly (Score & { readonly name: string })[];
}

/** A comparison's table, with its numbers already written out. */
export interface ComparisonTable {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly string[])[];
  readonly notes: readonly string[];
}

export const MODEL_TITLES = { 'nadaraya-watson': 'Nadaraya-Watson', robinson: 'Robinson' };

function classTable({ names, models, baselines, notes }: ClassComparison): ComparisonTable {
  const cells = (score: Score): string[] => scoreCells(score, names.length);
  return {
    columns: ['kernel', 'model', 'bandwidth', ...scoreHeadings(true)],
    rows: [
      ...models.map((fit) => [fit.kernel, fit.model, formatScore(fit.bandwidth, 3), ...cells(fit)]),
      ...baselines.map((baseline) => ['baseline', baseline.name, '', ...cells(baseline)]),
    ],
    notes,
  };
}

export function comparisonTable(comparison: DistanceComparison | ClassComparison): ComparisonTable {
  if ('classes' in comparison) return classTable(comparison);
  const { models, baselines, notes } = comparison;
  const scores = ({ looRss, rss }: { looRss: number; rss: number }): string[] => [
    formatScore(looRss),
    formatScore(rss),
  ];
  return {
    columns: ['kernel', 'model', 'bandwidth', 'leave-one-out RSS', 'training RSS'],
    rows: [
      ...models.map((fit) => [fit.kernel, MODEL_TITLES[fit.model], formatScore(fit.bandwidth, 3), ...scores(fit)]),
      ...baselines.map((baseline) => ['baseline', baseline.name, '', ...scores(baseline)]),
    ],
    notes,
  };
}

/** The table and its notes, for a terminal. */
export function comparisonText(comparison: DistanceComparison | ClassComparison): string {
  const { names, groups, targetName = 'Target', groupName } = comparison as DistanceComparison;
  const { columns, rows, notes } = comparisonTable(comparison);
  const grouping = groups ? ` in ${new Set(groups).size} groups${groupName ? ` by ${groupName}` : ''}` : '';
  const title = `${targetName} of ${names.length} items${grouping}`;
  return `${[title, alignTable([columns, ...rows], 2), ...notes.map(wrap)].join('\n\n')}\n`;
}

export function comparisonNotes(models: readonly SmootherFit[]): string[] {
  // Kernels of which the same is to be said share a sentence.
  const kernelsBySentence = new Map<string, string[]>();
  for (const fit of models) {
    const sentence = describeLinearPart(fit);
    if (sentence) kernelsBySentence.set(sentence, [...(kernelsBySentence.get(sentence) ?? []), fit.kernel]);
  }
  return [
    'Leave-one-out RSS is the score to compare. It also chose each bandwidth, so it is slightly optimistic; fit gives a nested score. Training RSS has each item in its own smoother, and falls to zero with the bandwidth.',
    ...[...kernelsBySentence].map(
      ([sentence, kernels]) => `With the ${listOf(kernels)} kernel${kernels.length > 1 ? 's' : ''}, ${sentence}`,
    ),
  ];
}

/** Says which items validation held out together. */
export function holdingOutNotes(holding: { repeats?: number; families?: boolean; byGroup: boolean }): string[] {
  const { repeats, families, byGroup } = holding;
  const notes = [
    repeats &&
      `${repeats} of the items ${repeats > 1 ? 'repeat' : 'repeats'} another; equal items were held out together.`,
    byGroup && families && 'The groups are families of near twins, so each was held out whole.',
  ];
  return notes.filter((note) => typeof note === 'string');
}

/** What Robinson's estimator found, as the end of a sentence; empty if there is no linear part. */
export function describeLinearPart({ intercepts, slopes }: Pick<SmootherFit, 'intercepts' | 'slopes'>): string {
  const [reference, ...others] = intercepts;
  const effects = [...others, ...slopes];
  if (effects.length === 0) return '';
  const named = (list: readonly Effect[]): string => listOf(list.map(({ name }) => name));
  if (effects.every(({ value, determined }) => value === 0 && !determined)) {
    const causes = [
      others.length > 0 &&
        `already separates the groups, so the data cannot determine the intercepts of ${named(others)}`,
      slopes.length > 0 && `already accounts for ${named(slopes)}, so the data cannot determine a slope`,
    ];
    return `Robinson equals Nadaraya-Watson: at its best bandwidth the kernel ${causes.filter(Boolean).join(', and ')}. They are taken as zero.`;
  }
  const valued = (list: readonly Effect[]): string =>
    listOf(
      list.map(({ name, value, determined }) => `${determined ? formatScore(value, 4) : 'undetermined'} for ${name}`),
    );
  const parts = [
    others.length > 0 && `intercepts, relative to group ${reference.name}, are ${valued(others)}`,
    slopes.length > 0 && `slopes are ${valued(slopes)}`,
  ];
  const gloss = effects.every(({ determined }) => determined)
    ? ''
    : ' The data cannot determine a term that the kernel already accounts for.';
  return `Robinson's ${parts.filter(Boolean).join('; its ')}.${gloss}`;
}
