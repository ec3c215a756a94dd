// The files that the user chose: what each is, and its bytes.
import { dataFilesAmong, InputError, parseTable } from 'topokernel';

export interface Chosen {
  /** Its name, after those of the folders that were dropped with it. */
  readonly path: string;
  readonly file: File;
}

export interface Sorted {
  readonly data: readonly Chosen[];
  readonly table?: Chosen;
  readonly model?: Chosen;
}

/** Enough of a file to hold its header. */
const HEAD_BYTES = 4096;

export async function bytesOf({ path, file }: Chosen, length?: number): Promise<ArrayBuffer> {
  try {
    return await (length ? file.slice(0, length) : file).arrayBuffer();
  } catch {
    // A browser refuses a file that is no longer as it was when chosen.
    throw new InputError(`${path} cannot be read: it has changed or moved since it was chosen; choose it again`);
  }
}

async function headOf(chosen: Chosen): Promise<string> {
  return new TextDecoder().decode(await bytesOf(chosen, HEAD_BYTES));
}

/** Tells a saved model and a table of targets from the data. */
export async function sortFiles(files: readonly Chosen[]): Promise<Sorted> {
  const [models, tables]: Chosen[][] = [[], []];
  for (const chosen of files) {
    // A model that was saved into a folder of data is not what the user means by that folder.
    if (/^[^/]*\.json$/i.test(chosen.path) && (await headOf(chosen)).includes('"topokernel-model"'))
      models.push(chosen);
    if (/\.(csv|tsv|txt|xlsx)(\.gz)?$/i.test(chosen.path) && (await isTable(chosen))) tables.push(chosen);
  }
  // Many files with a column of names are clouds of labelled points.
  const table = tables.length === 1 ? tables[0] : strayTable(files);
  if (models.length > 1) throw new InputError(`${models[0].path} and ${models[1].path} are both models; open one`);
  return { data: files.filter((chosen) => chosen !== table && chosen !== models[0]), table, model: models[0] };
}

/** A lone spreadsheet among molecules is their table, whatever its headings. */
function strayTable(files: readonly Chosen[]): Chosen | undefined {
  const [sheet, another] = files.filter(({ path }) => /\.(csv|tsv|xlsx)(\.gz)?$/i.test(path));
  if (!sheet || another) return undefined;
  const paths = files.map(({ path }) => path);
  return dataFilesAmong('', paths, { onWarning() {} }).includes(sheet.path) ? undefined : sheet;
}

/** A table of targets has a column headed name, a row for each name, and no bars. */
async function isTable(chosen: Chosen): Promise<boolean> {
  const isText = !/\.(gz|xlsx)$/i.test(chosen.path);
  if (isText && !/\bname\b/i.test(await headOf(chosen))) return false;
  try {
    const { columns, nameColumn, rows } = await parseTable(chosen.path, await bytesOf(chosen), { onWarning() {} });
    if (!/^name$/i.test(columns[nameColumn]) || columns.some((column) => /^birth$/i.test(column))) return false;
    const names = new Set(rows.map((row) => row[nameColumn]));
    const isMatrix = columns.every((column, c) => c === nameColumn || names.has(column));
    return !isMatrix && 2 * names.size > rows.length;
  } catch {
    // A table with a bad row is still the table, and reading it as one names that row.
    const [header] = isText ? (await headOf(chosen)).split('\n') : [''];
    return /(^|[,;\t])\s*"?name"?\s*([,;\t]|$)/i.test(header) && !/\bbirth\b/i.test(header);
  }
}
