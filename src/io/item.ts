import type { Reading } from '../core/reading.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { Sample } from '../persistence/sample.ts';

/** Where an item came from. It is not enumerable, so items still compare, copy and serialise as plain data. */
export interface ItemOrigin {
  readonly file: string;
  readonly reading: Reading;
  /** The headings or numbers of the columns that were used, where they were chosen. */
  readonly columns: readonly string[];
  /** What was passed over, such as `title lines`. */
  readonly skipped: ReadonlySet<string>;
}

/** What an item's file says about it, besides its numbers. */
export interface ItemNotes {
  /** Another name by which to find its targets: the stem of a lone molecule's file, or the label of a stacked row. */
  readonly alias?: string;
  /** The `key=value` pairs of an extended XYZ comment line, an SDF file's data fields, or a TU folder's labels. */
  readonly properties?: Readonly<Record<string, string>>;
  /** Those of `properties` that are classes, even if they look like numbers. */
  readonly classKeys?: readonly string[];
  readonly origin?: ItemOrigin;
}

/** One thing read from a file: raw data, or a diagram. */
export type Item = (Sample | Diagram) & ItemNotes;

export interface WarningOptions {
  /** Default: `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

export function warn(options: WarningOptions, message: string): void {
  if (options.onWarning) options.onWarning(message);
  else console.warn(`topokernel: ${message}`);
}

/** The name of item `index` of the `count` in a file that does not name them. */
export function numberedName(stem: string, index: number, count: number): string {
  return count === 1 ? stem : `${stem}-${index + 1}`;
}

/** Items with no name get the file's, and a lone item with a name answers to the file's too. */
export function withNames(stem: string, items: readonly Item[]): Item[] {
  return items.map((item, index) => {
    if (!item.name) return { ...item, name: numberedName(stem, index, items.length) };
    return items.length === 1 ? { ...item, alias: stem } : item;
  });
}
