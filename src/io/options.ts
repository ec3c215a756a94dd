import { COMPUTE_OPTIONS } from '../compute/context.ts';
import { checkChoice, InputError } from '../core/errors.ts';
import { quote } from '../core/faults.ts';
import type { FormOption } from '../core/options.ts';
import { checkOptions } from '../core/options.ts';
import type { Reading } from '../core/reading.ts';
import { FILTRATION_SETTINGS, type FiltrationKind } from '../diagram/filtration.ts';
import { SELECT_OPTIONS } from '../diagram/select.ts';
import { isMoleculeFile } from './file-names.ts';

export const MATRIX_KINDS = ['distance-matrix', 'lower-distance', 'upper-distance', 'correlation-matrix'] as const;
export const INPUT_KINDS = ['diagrams', 'xyz', 'points', ...MATRIX_KINDS, 'edges', 'image', 'series'] as const;
export type InputKind = (typeof INPUT_KINDS)[number];

/** A space stands for any run of white space. */
export const DELIMITERS = { semicolon: ';', tab: '\t', bar: '|', comma: ',', space: ' ' } as const;
export type Delimiter = (typeof DELIMITERS)[keyof typeof DELIMITERS];

/** How to read files. With none of these, a file that does not say what it holds is taken to hold diagrams. */
export interface ParseOptions {
  /** What the numbers in a file mean. */
  readonly input?: InputKind;
  /** The files hold raw data: points, or distances if they are laid out as such. */
  readonly raw?: boolean;
  /** The files hold raw data for this filtration: images for `cubical`, series for `sublevel`, else as `raw`. */
  readonly filtration?: FiltrationKind;
  /** The files hold series for a sliding window, which may have several columns. */
  readonly window?: number;
  /** The columns to use, by heading or by number from 1. */
  readonly columns?: readonly (string | number)[];
  /** The column that says which item each row belongs to. */
  readonly splitBy?: string;
  /** The first axis of an array, or each row of a table, is an item of its own. */
  readonly stack?: boolean;
  /** Whether a table's first row is a header, where the file leaves that in doubt. */
  readonly header?: boolean;
  readonly delimiter?: keyof typeof DELIMITERS;
  /** Take the atoms of a periodic cell as an isolated cluster. */
  readonly cluster?: boolean;
  /** Use the cell of a PDB, mmCIF, MOL2 or GRO file, which is otherwise passed over. */
  readonly periodic?: boolean;
  /** A number at each vertex: a PLY property, `label` or an attribute's number in a TU folder, or an edge list's `loops`. */
  readonly vertexColumn?: string;
  /** The elements of the atom types 1, 2 and so on. */
  readonly atomTypes?: readonly string[];
  /** Options that earlier files were read with, such as a model's. They apply where none is given here. */
  readonly like?: Reading;
  /** Default: `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

export const TABLE_OPTIONS = ['columns', 'splitBy', 'stack', 'header', 'delimiter'] as const;
/** The options that only some formats take. */
export const FORMAT_OPTIONS = [...TABLE_OPTIONS, 'cluster', 'periodic', 'atomTypes', 'vertexColumn'] as const;
export const READING_OPTIONS = ['input', 'raw', 'filtration', 'window', ...FORMAT_OPTIONS] as const;

/** What a reader goes by. `given` leaves out the options that came from `like`. */
export interface ReadSettings extends Omit<ParseOptions, 'columns' | 'like' | 'onWarning'> {
  readonly columns?: readonly string[];
  readonly given: Omit<ReadSettings, 'given'>;
}

export function readSettings(options: ParseOptions): ReadSettings {
  // As on the command line, one set of options may serve for reading and for computing.
  const computing = [
    'memoryLimit',
    'simplices',
    ...Object.keys(FILTRATION_SETTINGS),
    ...SELECT_OPTIONS,
    ...COMPUTE_OPTIONS,
  ];
  checkOptions('reading', options, [...READING_OPTIONS, 'like', ...computing]);
  const known: readonly string[] = READING_OPTIONS;
  const newer = Object.keys(options.like ?? {}).find((key) => !known.includes(key));
  if (newer) throw new InputError(`the stored reading option ${quote(newer)} is not known; upgrade topokernel`);
  const given = Object.fromEntries(
    READING_OPTIONS.flatMap((key) => (options[key] == null ? [] : [[key, options[key]]])),
  );
  const isOtherKind = given.input && options.like?.input && given.input !== options.like.input;
  for (const key of ['columns', 'atomTypes']) if (key in given) given[key] = [given[key]].flat().map(String);
  const settings: ReadSettings = { ...(!isOtherKind && options.like), ...given, given };
  if (given.cluster && given.periodic) throw new InputError('cluster and periodic contradict each other');
  if (settings.input) checkChoice('input', settings.input, INPUT_KINDS);
  if (settings.delimiter) checkChoice<string>('delimiter', settings.delimiter, Object.keys(DELIMITERS));
  return settings;
}

/** What the numbers in a file mean. `raw` is points, or distances if they are laid out as such. */
export type NumbersKind = Exclude<InputKind, 'xyz'> | 'raw';

export function numbersKind(fileName: string, { input, raw, filtration, window, given }: ReadSettings): NumbersKind {
  if (/\.pers(\.gz)?$/i.test(fileName)) return 'diagrams';
  if (isMoleculeFile(fileName) || given?.input === 'xyz') return 'points';
  if (input && input !== 'xyz') return input;
  if (filtration === 'extended') return 'edges';
  if (filtration === 'cubical') return 'image';
  if (filtration === 'sublevel' || window) return 'series';
  if (!raw && !filtration) return 'diagrams';
  return /\.lower_distance_matrix\b/.test(fileName) ? 'lower-distance' : 'raw';
}

export function isMatrixKind(kind: NumbersKind): kind is (typeof MATRIX_KINDS)[number] {
  return (MATRIX_KINDS as readonly string[]).includes(kind);
}

/** Each reading option's type and help, for a form or for flags. */
export function readingOptions(): Record<string, FormOption> {
  return {
    input: { type: INPUT_KINDS, value: 'kind', help: 'what the files hold' },
    columns: { type: 'words', value: 'names', help: 'the columns to use, by heading or by number from 1' },
    splitBy: { type: 'text', value: 'column', help: 'the column that says which item each row belongs to' },
    stack: { type: 'boolean', help: 'each row, or each index of the first axis, is an item' },
    header: { type: 'boolean', help: "take a table's first row as its header" },
    delimiter: { type: Object.keys(DELIMITERS), help: "what parts a table's cells (default: found from the file)" },
    cluster: { type: 'boolean', help: 'take the atoms of a periodic cell as an isolated cluster' },
    periodic: { type: 'boolean', help: 'use the cell of a PDB, mmCIF, MOL2 or GRO file' },
    vertexColumn: {
      type: 'text',
      value: 'name',
      help: "a PLY property, a TU folder's label or attribute number, or an edge list's loops",
    },
    atomTypes: {
      type: 'words',
      value: 'symbols',
      help: 'the elements of the atom types 1, 2 and so on, such as C,H',
    },
  };
}
