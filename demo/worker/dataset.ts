import {
  describeItems,
  InputError,
  type InputKind,
  type Item,
  orbits,
  parseFiles,
  parseItems,
  parseTable,
  type Table,
  tableOfProperties,
} from 'topokernel';
import fullerenesUrl from '../../examples/data/fullerenes.xyz.gz?url';

export type Example = 'fullerenes' | 'orbits';

export interface Dataset {
  readonly title: string;
  readonly items: readonly Item[];
  readonly table?: Table;
  /** The columns to start with. */
  readonly target?: string;
  readonly group?: string;
}

export interface Files {
  readonly data: readonly File[];
  readonly table?: File;
  /** What the data files hold. Default: molecules in `.xyz` files, and diagrams in others. */
  readonly input?: InputKind;
}

export async function exampleDataset(example: Example): Promise<Dataset> {
  if (example === 'orbits') {
    const clouds = orbits({ count: 150, points: 200, seed: 1 });
    const items = clouds.map((cloud) => ({ ...cloud, properties: { rate: String(cloud.rate) } }));
    return { title: 'orbits of a linked twist map', items, table: tableOfProperties(items), target: 'rate' };
  }
  const response = await fetch(fullerenesUrl);
  if (!response.ok) throw new InputError(`the built-in fullerenes did not load (HTTP status ${response.status})`);
  const items = await parseItems('fullerenes.xyz', await response.arrayBuffer());
  const title = 'built-in fullerenes, with energies from our own simple force field';
  return { title, items, table: tableOfProperties(items), target: 'model_strain_eV', group: 'atoms' };
}

export async function filesDataset(files: Files, onWarning: (message: string) => void): Promise<Dataset> {
  const given = files.table && (await parseTable(files.table.name, await files.table.arrayBuffer(), { onWarning }));
  async function* contents(): AsyncGenerator<{ name: string; content: ArrayBuffer }> {
    for (const file of files.data) yield { name: file.name, content: await file.arrayBuffer() };
  }
  const items = await parseFiles(contents(), { input: files.input, onWarning });
  const source = files.data.length === 1 ? files.data[0].name : `${files.data.length} files`;
  const title = `items from ${source} (${describeItems(items)})${given ? `, with targets from ${given.source}` : ''}`;
  return { title, items, table: given ?? tableOfProperties(items) };
}

/** Which of some dropped files is a table of targets: one with a row for each name, and no bars. -1 if none is. */
export async function findTable(files: readonly File[]): Promise<number> {
  for (const [index, file] of files.entries()) {
    if (!/\.(csv|tsv|txt|xlsx)(\.gz)?$/i.test(file.name)) continue;
    const table = await parseTable(file.name, await file.arrayBuffer(), { onWarning() {} }).catch(() => undefined);
    // Labelled points and matrices have row names too, so only a column headed name counts.
    if (!/^name$/i.test(table?.columns[table.nameColumn] ?? '')) continue;
    if (!table || table.columns.some((column) => /^birth$/i.test(column))) continue;
    if (2 * new Set(table.rows.map((row) => row[table.nameColumn])).size > table.rows.length) return index;
  }
  return -1;
}
