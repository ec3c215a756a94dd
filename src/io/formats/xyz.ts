// XYZ, extended XYZ (https://github.com/libAtoms/extxyz) and Tinker's XYZ: frames of an atom count, a comment and atoms.
import { faultAt, quote } from '../../core/faults.ts';
import type { PointCloud } from '../../persistence/sample.ts';
import { cellFromParameters } from '../cell.ts';
import { elementOf } from '../elements.ts';
import { type DataFile, detached, Lines } from '../file.ts';
import { isMoleculeFile } from '../file-names.ts';
import { type ItemNotes, withNames } from '../item.ts';
import { checkLimit, MAX_COMMENT_CHARACTERS, MAX_ITEMS, MAX_POINTS, withCommas } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { Cells } from '../table/cells.ts';
import { isNumber, NumberReader } from '../table/numbers.ts';
import { split } from '../table/rows.ts';
import type { FileFormat } from './format.ts';
import { cellOf, parseComment, propertyOf } from './xyz-comment.ts';

type Molecule = PointCloud & ItemNotes;

/** Which words of an atom's line hold its element and its first coordinate. */
interface AtomLayout {
  readonly element: number | undefined;
  readonly position: number;
}

const SHORTEST_ATOM_LINE = '0 0 0'.length;
const ATOM_COUNT = /^(\d+)(\s+(#|atoms?$).*)?$/i;
/** Tinker has its title after the count, then perhaps a cell, and numbers its atoms. */
const TINKER_START =
  /^\s*\d+(?:[ \t].*)?\r?\n([ \t]*[\d.]+(?:[ \t]+[\d.]+){5}[ \t]*\r?\n)?[ \t]*1[ \t]+[A-Za-z]\S*([ \t]+-?[\d.]+){4}/;
const LAMMPS_COMMENT = /^Atoms\. Timestep:/;

export const xyz: FileFormat = {
  extensions: ['xyz', 'extxyz'],
  options: ['cluster', 'atomTypes'],
  hasTitles: true,
  recognises({ name, head }, { input, given }) {
    // Scanners write bare rows of coordinates under the same extension.
    const words = /\S.*/.exec(head)?.[0].split(/[\s,]+/, 3) ?? [];
    if (words.length === 3 && words.every(isNumber)) return false;
    return isMoleculeFile(name) || given.input === 'xyz' || (input === 'xyz' && /^\d+$/.test(words[0]) && !words[1]);
  },
  items(file, settings) {
    return withNames(file.stem, new FrameReader(file, settings).frames());
  },
};

class FrameReader {
  readonly #file: DataFile;
  readonly #settings: ReadSettings;
  readonly #lines: Lines;
  readonly #numbers: NumberReader;
  readonly #cells: Cells;
  readonly #tinker: RegExpExecArray | null;
  /** The whole numbers that were taken for atomic numbers. */
  readonly #atomicNumbers = new Set<number>();

  constructor(file: DataFile, settings: ReadSettings) {
    this.#file = file;
    this.#settings = settings;
    this.#lines = new Lines(file);
    this.#cells = new Cells(file, ' ');
    this.#numbers = new NumberReader(file.name);
    this.#tinker = TINKER_START.exec(file.head.slice(0, 1000));
  }

  frames(): Molecule[] {
    const [file, lines] = [this.#file, this.#lines];
    const frames: Molecule[] = [];
    for (let line = lines.nextFilled(); line !== undefined; line = lines.nextFilled()) {
      const [, count, title] = (this.#tinker ? /^(\d+)\s*(.*)$/ : ATOM_COUNT).exec(line) ?? [];
      if (count === undefined) this.#skipNote(line, frames.at(-1));
      else checkLimit(file.name, frames.push(this.#frame(Number(count), title)), MAX_ITEMS, 'molecules');
    }
    this.#numbers.checkMarks();
    const { size } = this.#atomicNumbers;
    if (size > 0 && Math.max(...this.#atomicNumbers) === size) {
      file.warn(
        `the atoms' numbers, 1 to ${size}, are read as atomic numbers; if they are types, name them with --atom-types`,
      );
    }
    return frames;
  }

  #frame(count: number, title: string): Molecule {
    const [file, lines, tinker, cells] = [this.#file, this.#lines, this.#tinker, this.#cells];
    const start = lines.number;
    checkLimit(`${file.name}, line ${start}`, count, MAX_POINTS, 'atoms');
    const cutShort = (): Error =>
      faultAt(file, start, `the file ends before the comment line and ${withCommas(count)} atoms promised here`);
    const comment = tinker ? title : lines.next()?.trim();
    if (comment === undefined || count * SHORTEST_ATOM_LINE > file.bytes.length) throw cutShort();
    if (count === 0) throw faultAt(file, start, 'the molecule has no atoms');
    checkLimit(`${file.name}, line ${start + 1}`, comment.length, MAX_COMMENT_CHARACTERS, 'characters of comment');
    const isLammps = LAMMPS_COMMENT.test(comment);
    const { name, properties } = parseComment(isLammps ? '' : detached(comment));
    const stated = tinker?.[1]
      ? cellFromParameters(split(lines.nextFilled() ?? '', ' ').map(Number))
      : cellOf(properties);
    const cell = this.#settings.cluster ? undefined : stated;
    if (typeof cell === 'string') {
      throw faultAt(file, start + 1, `${cell}; use --cluster to take its atoms as an isolated cluster`);
    }
    const { element, position } = tinker
      ? { element: 1, position: 2 }
      : atomLayout(file, start + 1, propertyOf(properties, 'properties'));
    const coordinates = new Float64Array(3 * count);
    const elements: string[] = [];
    for (let atom = 0; atom < count; atom++) {
      if (!cells.takeWords(lines)) throw cutShort();
      if (cells.count < Math.max(position + 3, (element ?? 0) + 1)) {
        const expected = `atom ${atom + 1} of the ${count} that line ${start} promises, as an element and 3 coordinates`;
        throw faultAt(file, lines.number, `expected ${expected}, but found ${quote(cells.texts().join(' '))}`);
      }
      if (element !== undefined) elements.push(this.#element(cells.text(element), isLammps));
      for (let axis = 0; axis < 3; axis++) {
        const value = this.#numbers.readCell(cells, position + axis, 'a coordinate', name || undefined);
        if (!Number.isFinite(value))
          throw faultAt(file, lines.number, `a coordinate${name && ` of ${quote(name)}`} is infinite`);
        coordinates[3 * atom + axis] = value;
      }
    }
    return {
      kind: 'points',
      name,
      dimension: 3,
      coordinates,
      ...(element !== undefined && { elements }),
      ...(cell && { cell }),
      ...(properties && { properties }),
    };
  }

  /** Dummy atoms and force-field types keep their labels. */
  #element(label: string, isLammps: boolean): string {
    const [file, { atomTypes }] = [this.#file, this.#settings];
    // Force fields call carbons CA or CO and hydrogens HO, which are not calcium, cobalt and holmium.
    if (this.#tinker)
      return /^[CHNOSP][A-Z]/.test(label) && !/^(CL|SI)/.test(label)
        ? this.#forceFieldType(label)
        : (elementOf(label) ?? label);
    if (label[0] > '9' || !isNumber(label)) return elementOf(label) ?? label;
    const number = Number(label);
    if (!Number.isInteger(number)) {
      throw faultAt(file, this.#lines.number, `${quote(label)} is neither an element nor an atomic number`);
    }
    if (atomTypes) {
      const symbol = elementOf(atomTypes[number - 1] ?? '');
      if (symbol) return symbol;
      throw faultAt(file, this.#lines.number, `--atom-types gives no element for type ${number}`);
    }
    if (isLammps) {
      file.warn(
        'LAMMPS numbers its atom types, so the elements are not known; name them in order, as in --atom-types C,H',
      );
      return `type${number}`;
    }
    if (number < 200) this.#atomicNumbers.add(number);
    return elementOf(label) ?? label;
  }

  #forceFieldType(label: string): string {
    this.#file.warn('atom names of two capitals, such as CA, are read as the element of the first');
    return label[0];
  }

  /** Lines between frames, such as QM9's frequencies and SMILES, are passed over unless they are atoms. */
  #skipNote(line: string, previous: Molecule | undefined): void {
    const [label, ...rest] = line.split(/\s+/, 4);
    const isAtom = rest.length === 3 && rest.every(isNumber) && (elementOf(label) || !isNumber(label));
    if (isAtom || !previous) {
      const after = previous ? ` after the ${previous.coordinates.length / 3} atoms of the molecule above` : '';
      throw faultAt(this.#file, this.#lines.number, `expected an atom count${after}, but found ${quote(line)}`);
    }
    this.#file.warn('ignored the text after the atoms', this.#lines.number);
  }
}

/** From a description such as `species:S:1:pos:R:3:forces:R:3`. */
function atomLayout(file: DataFile, line: number, description: string | undefined): AtomLayout {
  if (description === undefined) return { element: 0, position: 1 };
  const fields = description.toLowerCase().split(':');
  const starts = new Map<string, number>();
  for (let i = 0, start = 0; i + 2 < fields.length && /^\d+$/.test(fields[i + 2]); i += 3) {
    const isPosition = /^pos(itions)?$/.test(fields[i]) && fields[i + 2] === '3';
    starts.set(isPosition ? 'position' : fields[i], start);
    start += Number(fields[i + 2]);
  }
  const position = starts.get('position');
  if (position === undefined) throw faultAt(file, line, `Properties has no pos:R:3 in ${quote(description)}`);
  return { element: starts.get('species') ?? starts.get('z'), position };
}
