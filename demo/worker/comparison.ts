// The paper's analysis: diagrams, their distances and, given targets, the comparison of its estimators.
import {
  type ClassComparison,
  type CompareOptions,
  type Comparison,
  compare,
  completeLinkage,
  type Dendrogram,
  type Diagram,
  type DistanceMatrix,
  diagramsOf,
  distanceMatrix,
  InputError,
  type Kernel,
  type MetricOptions,
} from 'topokernel';
import { COMPARE_NAMES, FIT_NAMES, labelOf, namesIn, only, optionsOf, type Values } from '../options.ts';
import type { Dataset } from './dataset.ts';
import type { Job } from './job.ts';
import type { Machine } from './machine.ts';
import { backendOf, diagramOptions, type Observations, observe } from './observations.ts';
import type { Subject } from './pictured.ts';
import { previewer } from './preview.ts';

/** With no target it has neither comparison. */
export interface Analysis extends Observations, Subject {
  readonly diagrams: readonly Diagram[];
  readonly distances: DistanceMatrix;
  readonly dendrogram: Dendrogram;
  /** What to colour the items by: their groups, or else their classes. */
  readonly labels?: readonly string[];
  readonly labelName?: string;
  readonly comparison?: Comparison;
  readonly classComparison?: ClassComparison;
  readonly webglEntries: number;
}

export async function analyse(
  dataset: Dataset,
  values: Values,
  machine: Machine,
  { onPreview, ...job }: Job & { onPreview(svg: string): void },
): Promise<Analysis> {
  if (dataset.matrix) throw new InputError('Compare needs items; Fit takes your own matrix');
  const idle = Object.keys(only(values, FIT_NAMES)).filter((name) => !COMPARE_NAMES.includes(name));
  if (idle.length > 0) job.onWarning(`only Fit uses ${idle.map((name) => `“${labelOf(name)}”`).join(', ')}`);
  const observations = observe(dataset, values, job);
  const { items, targets, groups, covariates, targetName, groupName } = observations;
  const options = diagramOptions(values);
  const metric = optionsOf<MetricOptions>(values, [...namesIn('distances'), 'essential']);
  const { kernel: kernels, ...settings } = optionsOf<Partial<CompareOptions> & { kernel?: Kernel[] }>(values, [
    ...namesIn('kernel'),
    'validation',
  ]);

  const entriesBefore = machine.webgl?.entries ?? 0;
  const entrywise = (): Job & Pick<CompareOptions, 'backend'> => ({
    ...job,
    backend: machine.entrywiseBackend(backendOf(values)),
  });
  const diagrams = await diagramsOf(items, { ...entrywise(), ...options });
  const distances = await distanceMatrix(diagrams, {
    ...job,
    ...metric,
    backend: machine.distanceBackend(backendOf(values)),
    onBlock: previewer(items.length, onPreview),
  });
  const classes = values.classify || typeof targets?.[0] === 'string' ? targets?.map(String) : undefined;
  const given = { ...entrywise(), ...settings, groups, covariates, targetName, groupName, kernels, distances };
  const comparison =
    targets && !classes ? await compare(diagrams, { ...given, targets: targets as number[] }) : undefined;
  const classComparison = classes && (await compare(diagrams, { ...given, targets: classes }));
  return {
    ...observations,
    options,
    diagrams,
    distances,
    dendrogram: completeLinkage(distances),
    labels: groups ?? classes,
    labelName: groupName ?? targetName,
    comparison,
    classComparison,
    webglEntries: (machine.webgl?.entries ?? 0) - entriesBefore,
  };
}
