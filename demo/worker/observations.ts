// What fitting and comparing both start from: the items that have the chosen columns.
import { type Backend, type DiagramOptions, InputError, type Item, type Joined, joinTargets } from 'topokernel';
import { namesIn, optionsOf, type Values } from '../options.ts';
import { count, counted } from '../words.ts';
import type { Dataset } from './dataset.ts';
import type { Job } from './job.ts';

export interface Observations extends Partial<Omit<Joined<Item>, 'items'>> {
  readonly items: readonly Item[];
  readonly targetName?: string;
  readonly groupName?: string;
  readonly caption: string;
}

/** A browser tab cannot be relied on to hold more than a few matrices of this side. */
const MOST_ITEMS = 8000;

export function observe(dataset: Dataset, values: Values, { onWarning }: Job): Observations {
  const columns = optionsOf<{ target?: string; group?: string; covariates?: string[] }>(values, [
    'target',
    'group',
    'covariates',
  ]);
  const { target, group, covariates } = columns;
  const joined = target
    ? joinTargets(dataset.items, dataset.table, { ...columns, skipMissing: true, onWarning })
    : undefined;
  const { items } = joined ?? dataset;
  if (items.length > MOST_ITEMS) {
    throw new InputError(
      `the page takes up to ${count(MOST_ITEMS)} items, not ${count(items.length)}; the command line takes more`,
    );
  }
  const all = counted(dataset.items.length, 'item');
  const parts = [
    `${items.length < dataset.items.length ? `${count(items.length)} of ` : ''}${all} from ${dataset.origin}`,
    target && `target ${target} from ${dataset.table?.source}`,
    target && group && `grouped by ${group}`,
    target && covariates && `with ${covariates.join(', ')}`,
  ];
  return {
    ...joined,
    items,
    targetName: target,
    groupName: target && group,
    caption: parts.filter(Boolean).join('; '),
  };
}

export function diagramOptions(values: Values): DiagramOptions {
  return optionsOf(values, namesIn('diagrams'));
}

export function backendOf(values: Values): Backend {
  return (values.backend as Backend | undefined) ?? 'auto';
}
