import {
  type Backend,
  type Comparison,
  type ComputeOptions,
  compare,
  completeLinkage,
  type Dendrogram,
  type Diagram,
  type DiagramOptions,
  type DistanceMatrix,
  diagramsOf,
  distanceMatrix,
  InputError,
  type Item,
  type Joined,
  joinTargets,
} from 'topokernel';
import type { Dataset } from './dataset.ts';
import type { Machine } from './machine.ts';
import { previewer } from './preview.ts';

export interface Settings extends Pick<DiagramOptions, 'filtration' | 'dimensions' | 'essential'> {
  readonly target?: string;
  readonly group?: string;
  readonly backend: Backend;
  readonly scaleSpace: boolean;
}

/** Everything that one run computed. With no target, or with classes as the target, it has no comparison. */
export interface Analysis extends Partial<Joined<Item>> {
  readonly settings: Settings;
  readonly items: Item[];
  readonly diagrams: readonly Diagram[];
  readonly distances: DistanceMatrix;
  readonly dendrogram: Dendrogram;
  /** What to colour the items by: their groups, or else their classes. */
  readonly labels?: readonly string[];
  readonly comparison?: Comparison;
  readonly webglEntries: number;
}

/** A browser tab cannot be relied on to hold more than a few matrices of this side. */
const MOST_ITEMS = 8000;

export async function analyse(
  dataset: Dataset,
  settings: Settings,
  machine: Machine,
  { onPreview, ...job }: ComputeOptions & { onPreview(svg: string): void },
): Promise<Analysis> {
  const { target, group, filtration, dimensions, essential } = settings;
  const joined = target
    ? joinTargets(dataset.items, dataset.table, { target, group, skipMissing: true, onWarning: job.onWarning })
    : undefined;
  const items = joined?.items ?? [...dataset.items];
  if (items.length > MOST_ITEMS) {
    throw new InputError(`the page takes up to ${MOST_ITEMS} items, not ${items.length}; the command line takes more`);
  }
  const entriesBefore = machine.webgl?.entries ?? 0;
  const entrywise = { ...job, backend: machine.entrywiseBackend(settings.backend) };
  const diagrams = await diagramsOf(items, { ...entrywise, filtration, dimensions, essential });
  const distances = await distanceMatrix(diagrams, {
    ...job,
    essential,
    backend: machine.distanceBackend(settings.backend),
    onBlock: previewer(items.length, onPreview),
  });
  const classes = typeof joined?.targets[0] === 'string' ? (joined.targets as string[]) : undefined;
  const comparison =
    joined && !classes
      ? await compare(diagrams, {
          ...entrywise,
          distances,
          targets: joined.targets as number[],
          groups: joined.groups,
          targetName: target,
          groupName: group,
          kernels: settings.scaleSpace ? ['gaussian', 'laplacian', 'scale-space'] : undefined,
        })
      : undefined;
  return {
    ...joined,
    settings,
    items,
    diagrams,
    distances,
    dendrogram: completeLinkage(distances),
    labels: joined?.groups ?? classes,
    comparison,
    webglEntries: (machine.webgl?.entries ?? 0) - entriesBefore,
  };
}
