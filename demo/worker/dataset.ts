// Reading the items and their table. Each is read apart, so that a fault in one does not lose the other.
import {
  dataFilesAmong,
  type FitOptions,
  InputError,
  type Item,
  orbits,
  type ParseOptions,
  parseFiles,
  parseItems,
  parseTable,
  type Reading,
  type StoredMatrix,
  type Table,
  type TableOptions,
} from 'topokernel';
import fullerenesUrl from '../../examples/data/fullerenes.xyz.gz?url';
import { labelOf, namesIn, optionsOf, type Values } from '../options.ts';
import { counted } from '../words.ts';
import { bytesOf, type Chosen } from './files.ts';
import type { Job } from './job.ts';
import { readOwnMatrix } from './own-matrix.ts';

export type Example = 'fullerenes' | 'orbits';

/** Some data, and how to read it. */
export interface Source {
  readonly data?: { readonly id: number; readonly from: Example | readonly Chosen[] };
  readonly table?: { readonly id: number; readonly from: Chosen };
  readonly values: Values;
}

export interface Items {
  /** Where they came from, in words. */
  readonly origin: string;
  readonly items: readonly Item[];
  /** Present if the items are the rows of the user's own matrix. */
  readonly matrix?: StoredMatrix;
  readonly precomputed?: FitOptions['precomputed'];
}

export interface Dataset extends Items {
  readonly table?: Table;
}

/** As on the command line, the filtration says what bare numbers are. */
export const READING_NAMES = [...namesIn('reading'), 'filtration', 'window'];

export async function readItems(
  from: Example | readonly Chosen[],
  values: Values,
  like: Reading | undefined,
  job: Job,
): Promise<Items> {
  const { signal, onWarning } = job;
  if (typeof from === 'string') return readExample(from);
  if (values.precomputed) {
    const idle = namesIn('reading').find((name) => name !== 'precomputed' && values[name]);
    if (idle) throw new InputError(`“${labelOf(idle)}” does not apply to your own matrix`);
    return { ...(await readOwnMatrix(from, job)), ...optionsOf<object>(values, ['precomputed']) };
  }
  const files = withoutStrays(from, onWarning);
  async function* contents(): AsyncGenerator<{ name: string; content: ArrayBuffer }> {
    for (const chosen of files) {
      signal.throwIfAborted();
      yield { name: chosen.path, content: await bytesOf(chosen) };
    }
  }
  const items = await parseFiles(contents(), { ...optionsOf<ParseOptions>(values, READING_NAMES), like, onWarning });
  const tops = [...new Set(files.map(({ path }) => path.split('/')[0]))];
  return { origin: tops.length === 1 ? tops[0] : counted(files.length, 'file'), items };
}

export async function readTable(from: Chosen, values: Values, { onWarning }: Job): Promise<Table> {
  const { heading, ...options } = optionsOf<TableOptions & { heading?: string }>(values, namesIn('table'));
  return parseTable(from.path, await bytesOf(from), { ...options, target: heading, onWarning });
}

async function readExample(example: Example): Promise<Items> {
  if (example === 'orbits') {
    const clouds = orbits({ count: 150, points: 200, seed: 1 });
    const items = clouds.map((cloud) => ({ ...cloud, properties: { rate: String(cloud.rate) } }));
    return { origin: 'the built-in orbits of a linked twist map', items };
  }
  const response = await fetch(fullerenesUrl);
  if (!response.ok) throw new InputError(`the built-in fullerenes did not load (HTTP status ${response.status})`);
  const items = await parseItems('fullerenes.xyz', await response.arrayBuffer());
  return { origin: 'the built-in fullerenes, with energies from our own simple force field', items };
}

/** The loose files, and from each folder those that the command line would read. */
function withoutStrays(files: readonly Chosen[], onWarning: Job['onWarning']): Chosen[] {
  const folderOf = ({ path }: Chosen): string => path.slice(0, path.indexOf('/') + 1);
  return [...new Set(files.map(folderOf))].flatMap((folder) => {
    const inside = files.filter((chosen) => folderOf(chosen) === folder);
    if (!folder) return inside;
    const byName = new Map(inside.map((chosen) => [chosen.path.slice(folder.length), chosen]));
    const names = dataFilesAmong(folder.slice(0, -1), [...byName.keys()], { onWarning });
    return names.map((name) => byName.get(name) as Chosen);
  });
}
