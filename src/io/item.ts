import type { Reading } from '../core/reading.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { FiltrationKind } from '../diagram/filtration.ts';
import type { Sample } from '../persistence/sample.ts';

/** What a molecule's file says about it, besides its atoms. */
export interface ItemNotes {
  /** The stem of its file, if it is alone there and its comment line gave it another name. */
  readonly alias?: string;
  /** The `key=value` pairs of an extended XYZ comment line. */
  readonly properties?: Readonly<Record<string, string>>;
}

/** One thing read from a file: raw data, or a diagram. */
export type Item = (Sample | Diagram) & ItemNotes;

export const INPUT_KINDS = [
  'diagrams',
  'xyz',
  'points',
  'distance-matrix',
  'lower-distance',
  'upper-distance',
  'correlation-matrix',
  'edges',
  'image',
  'series',
] as const;
export type InputKind = (typeof INPUT_KINDS)[number];

/** How to read files. With none of these, `.xyz` files are molecules and all others are diagrams. */
export interface ParseOptions {
  /** What the numbers in a file mean. */
  readonly input?: InputKind;
  /** The files hold raw data: points, or distances if they are laid out as such. */
  readonly raw?: boolean;
  /** The files hold raw data for this filtration: images for `cubical`, series for `sublevel`, else as `raw`. */
  readonly filtration?: FiltrationKind;
  /** The files hold series for a sliding window, which may have several columns. */
  readonly window?: number;
  /** The columns to use, in a table of raw data with a header. */
  readonly columns?: readonly string[];
  /** The column that says which item each row belongs to. */
  readonly splitBy?: string;
  /** The first axis of an array, or each row of a table, is an item of its own. */
  readonly stack?: boolean;
  /** Take the atoms of a periodic cell as an isolated cluster. */
  readonly cluster?: boolean;
  /** Options that earlier files were read with, such as a model's. They apply where none is given here. */
  readonly like?: Reading;
  /** Default: `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

export function warn(options: Pick<ParseOptions, 'onWarning'>, message: string): void {
  if (options.onWarning) options.onWarning(message);
  else console.warn(`topokernel: ${message}`);
}

/** The name of item `index` of the `count` in a file that does not name them. */
export function numberedName(stem: string, index: number, count: number): string {
  return count === 1 ? stem : `${stem}-${index + 1}`;
}
