import type { WarningOptions } from '../item.ts';
import type { Delimiter } from '../options.ts';

/** A table of text with a row for each item, as read from a file of targets. */
export interface Table {
  /** The file's name, for messages. */
  readonly source: string;
  /** The headings, or with no header the numbers from 1. */
  readonly columns: readonly string[];
  /** Which of them holds the items' names, or -1 if the rows are in the items' order. */
  readonly nameColumn: number;
  /** Cells as they were written. */
  readonly rows: readonly (readonly string[])[];
  /** The line of the file on which each row starts. */
  readonly lines?: readonly number[];
  readonly delimiter?: Delimiter;
  /** The first row of a lone column may be the 0 with which pandas heads it. */
  readonly mayHaveHeader?: boolean;
}

export interface TableOptions extends WarningOptions {
  /** The heading or number of the column of names. Default: `name`, or a first column with no heading. */
  readonly nameColumn?: string;
  /** Makes each row's name from its cells, as in `c{size}-iso-{isomer}`. */
  readonly namePattern?: string;
  /** The rows have no names, and are in the items' order. */
  readonly inOrder?: boolean;
  /** A heading that the table has, which helps to find its header. */
  readonly target?: string;
}
