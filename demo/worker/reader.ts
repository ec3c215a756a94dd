import { describeItems, InputError, type Reading, type Table, tableOfProperties } from 'topokernel';
import { inPageWords, only } from '../options.ts';
import { type Dataset, type Items, READING_NAMES, readItems, readTable, type Source } from './dataset.ts';
import { type Job, withNotes } from './job.ts';

/** What was read, for the user to check. */
export interface Read {
  readonly items?: Excerpt;
  readonly table?: Excerpt;
  /** The columns that can be targets, groups or covariates. */
  readonly columns: readonly string[];
  readonly faults: readonly string[];
  readonly notes: readonly string[];
}

export interface Excerpt {
  readonly title: string;
  readonly count: number;
  /** A header, and the first few rows. */
  readonly rows: readonly (readonly string[])[];
}

const SHOWN_ROWS = 3;
const SHOWN_COLUMNS = 8;

/** Holds the data that was last asked for, or none if that could not be read. */
export class Reader {
  #dataset: Dataset | undefined;
  /** Kept so that a new table does not have the items read again. */
  #last: { readonly key: string; readonly result: Items; readonly notes: string[] } | undefined;

  get dataset(): Dataset {
    if (!this.#dataset) throw new InputError('no data has been read');
    return this.#dataset;
  }

  async read({ data, table, values }: Source, like: Reading | undefined, job: Omit<Job, 'onWarning'>): Promise<Read> {
    this.#dataset = undefined;
    const faults: string[] = [];
    const record = ({ name, message }: Error): undefined => {
      faults.push(name === 'AbortError' ? 'Reading was cancelled; choose the files again.' : inPageWords(message));
    };
    const key = JSON.stringify([data?.id, only(values, READING_NAMES), like]);
    if (this.#last?.key !== key) {
      this.#last = undefined;
      const read = data && (await withNotes(job, (own) => readItems(data.from, values, like, own)).catch(record));
      this.#last = read && { key, ...read };
    }
    const items = this.#last?.result;
    const given = await withNotes(job, async (own) =>
      table ? readTable(table.from, values, own) : tableOfProperties(items?.items ?? []),
    ).catch(record);
    const rows = given?.result;
    if (items && given) this.#dataset = { ...items, table: rows };
    return {
      items: items && itemsExcerpt(items),
      table: rows && tableExcerpt(rows),
      columns: rows?.columns.filter((column, index) => column && index !== rows.nameColumn) ?? [],
      faults,
      notes: [...(this.#last?.notes ?? []), ...(given?.notes ?? [])],
    };
  }
}

function itemsExcerpt({ origin, items, matrix }: Items): Excerpt {
  if (matrix) {
    const names = items.slice(0, SHOWN_ROWS).map(({ name }) => [name]);
    const title = `From ${origin}: a matrix of ${matrix.rows} × ${matrix.columns}`;
    return { title, count: items.length, rows: [['item'], ...names] };
  }
  // A copy has no origin, which the title gives once.
  const rows = items.slice(0, SHOWN_ROWS).map((item) => [item.name, describeItems([{ ...item }]).replace(/^1 /, '')]);
  return {
    title: `From ${origin}: ${describeItems(items)}`,
    count: items.length,
    rows: [['item', 'read as'], ...rows],
  };
}

function tableExcerpt({ source, columns, rows, nameColumn }: Table): Excerpt {
  const join = nameColumn < 0 ? 'in order' : `by column ${columns[nameColumn] || 1}`;
  const cut = (row: readonly string[]): readonly string[] =>
    row.length > SHOWN_COLUMNS ? [...row.slice(0, SHOWN_COLUMNS), '…'] : row;
  return {
    title: `Targets from ${source}, joined ${join}`,
    count: rows.length,
    rows: [columns, ...rows.slice(0, SHOWN_ROWS)].map(cut),
  };
}
