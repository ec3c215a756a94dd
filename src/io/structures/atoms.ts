// What the readers of structure files share.
import { InputError } from '../../core/errors.ts';
import { faultAt, quote } from '../../core/faults.ts';
import type { PointCloud } from '../../persistence/sample.ts';
import { elementOf } from '../elements.ts';
import { type DataFile, Lines } from '../file.ts';
import type { ItemNotes } from '../item.ts';
import { checkLimit, MAX_POINTS } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { toNumber } from '../table/numbers.ts';

export type Structure = PointCloud & ItemNotes;
/** A structure with an empty name takes its file's. */
export type StructureReader = (file: DataFile, settings: ReadSettings) => Structure[] | Promise<Structure[]>;

export interface Atom {
  readonly element: string;
  readonly position: readonly number[];
}

export function structureOf(file: DataFile, atoms: readonly Atom[], rest: Partial<Structure> = {}): Structure {
  if (atoms.length === 0) throw new InputError(`${file.name}: ${rest.name || 'a structure'} has no atoms`);
  checkLimit(file.name, atoms.length, MAX_POINTS, 'atoms');
  const coordinates = new Float64Array(3 * atoms.length);
  for (let i = 0; i < atoms.length; i++) {
    for (let k = 0; k < 3; k++) coordinates[3 * i + k] = atoms[i].position[k];
  }
  const given = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== undefined));
  return {
    kind: 'points',
    name: '',
    dimension: 3,
    coordinates,
    elements: atoms.map(({ element }) => element),
    ...given,
  };
}

/** The position with these parts of the cell's vectors. */
export function fromFractions(fractions: readonly number[], cell: ArrayLike<number>): number[] {
  const along = (k: number): number => fractions[0] * cell[k] + fractions[1] * cell[3 + k] + fractions[2] * cell[6 + k];
  return [along(0), along(1), along(2)];
}

/** For formats whose cell is most often a protein's, or a mere box. Says that it is passed over, if it is. */
export function wantsCell(file: DataFile, { periodic }: ReadSettings, hasCell: boolean): boolean {
  if (periodic && !hasCell) throw new InputError(`${file.name}: there is no cell for --periodic to use`);
  if (!periodic && hasCell) file.notes.skipped.add('the cell (see --periodic)');
  return Boolean(periodic);
}

/** The element of an atom type that is only numbered, from 1. */
export function elementOfType(file: DataFile, type: number, { atomTypes }: ReadSettings): string {
  const symbol = elementOf(atomTypes?.[type - 1] ?? '');
  if (atomTypes && !symbol) throw new InputError(`${file.name}: --atom-types gives no element for type ${type}`);
  if (!symbol) file.warn('the elements are not named; give them in order, as in --atom-types C,H');
  return symbol ?? `type${type}`;
}

/** Force fields start an atom's name with its element, so CA is a carbon, unless it is a residue on its own: an ion. */
export function elementOfName(name: string, residue = ''): string | undefined {
  const letters = /[A-Za-z]+/.exec(name)?.[0] ?? '';
  const isWhole = letters === residue.replace(/[\d+-]+$/, '') || /^([A-Z][a-z]|CL|BR|FE|ZN|MG|MN|SI)$/.test(letters);
  if (isWhole && letters.length > 2) return CHARMM_IONS.get(letters) ?? elementOf(letters[0]);
  return (isWhole ? elementOf(letters) : undefined) ?? elementOf(letters.slice(0, 1));
}

const CHARMM_IONS = new Map(Object.entries({ SOD: 'Na', POT: 'K', CLA: 'Cl', CAL: 'Ca', LIT: 'Li', CES: 'Cs' }));

/** Lines, with faults that name the one at hand. */
export class Records extends Lines {
  readonly #file: DataFile;

  constructor(file: DataFile) {
    super(file);
    this.#file = file;
  }

  fault(cause: string): Error {
    return faultAt(this.#file, this.number, cause);
  }

  /** The next line, which must exist. */
  line(what: string): string {
    const line = this.next();
    if (line === undefined) throw this.fault(`the file ends before ${what}`);
    return line.trimEnd();
  }

  words(what: string): string[] {
    return this.line(what).match(/\S+/g) ?? [];
  }

  /** The first `count` words as finite numbers. */
  numbers(words: readonly (string | undefined)[], count: number, what: string): number[] {
    const numbers = new Array<number>(count);
    for (let i = 0; i < count; i++) numbers[i] = toNumber(words[i] ?? '');
    if (numbers.every(Number.isFinite)) return numbers;
    throw this.fault(`expected ${what}, but found ${quote(words.join(' ').trim())}`);
  }

  /** A number of atoms. */
  count(word: string | undefined): number {
    if (!/^\s*\d+\s*$/.test(word ?? '')) throw this.fault(`expected a number of atoms, but found ${quote(word ?? '')}`);
    checkLimit(this.#file.name, Number(word), MAX_POINTS, 'atoms');
    return Number(word);
  }
}

/** Fields of equal width, as Fortran writes them. */
export function fields(line: string, start: number, width: number, count = 3): string[] {
  const found: string[] = [];
  for (let at = start; found.length < count; at += width) found.push(line.slice(at, at + width).trim());
  return found;
}
