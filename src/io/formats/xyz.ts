// XYZ and extended XYZ (https://github.com/libAtoms/extxyz): frames of an atom count, a comment and the atoms.

import { faultAt, quote } from '../../core/faults.ts';
import type { PointCloud } from '../../persistence/sample.ts';
import { elementOf } from '../elements.ts';
import { stemOf } from '../file-names.ts';
import { type ItemNotes, numberedName, type ParseOptions, warn } from '../item.ts';
import { checkLimit, MAX_COMMENT_CHARACTERS, MAX_ITEMS, MAX_POINTS, withCommas } from '../limits.ts';
import { Lines } from '../table/lines.ts';
import { isNumber, NumberReader } from '../table/numbers.ts';
import { detached, type TextFile } from '../text.ts';

type Molecule = PointCloud & ItemNotes;

/** Which words of an atom's line hold its element and its first coordinate. */
interface AtomLayout {
  readonly element: number | undefined;
  readonly position: number;
}

const SHORTEST_ATOM_LINE = '0 0 0'.length;
const PAIR =
  /\s*("[^"]*"|[^\s="]+)(?:\s*=\s*("[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'|\{[^{}]*\}|\[(?:[^[\]]|\[[^[\]]*\])*\]|\S+))?/y;

/** Whether the text starts as XYZ does. Scanners write bare rows of coordinates under the same extension. */
export function startsWithAtomCount(file: TextFile): boolean {
  const words = (new Lines(file).nextFilled() ?? '').split(/[\s,]+/, 3);
  return words.length < 3 || !words.every(isNumber);
}

export function parseXyz(file: TextFile, options: ParseOptions): Molecule[] {
  const lines = new Lines(file);
  const numbers = new NumberReader(file.name, ' ');
  const frames: Molecule[] = [];
  for (let line = lines.nextFilled(); line !== undefined; line = lines.nextFilled()) {
    const count = /^(\d+)(\s+(#|atoms?$).*)?$/i.exec(line)?.[1];
    if (count === undefined) {
      skipTrailingNotes(file, lines, line, frames.at(-1), options);
      break;
    }
    checkLimit(file.name, frames.push(readFrame(file, lines, numbers, Number(count), options)), MAX_ITEMS, 'molecules');
  }
  numbers.checkMarks();
  const stem = stemOf(file.name);
  return frames.map((frame, index) => {
    if (!frame.name) return { ...frame, name: numberedName(stem, index, frames.length) };
    return frames.length === 1 ? { ...frame, alias: stem } : frame;
  });
}

function readFrame(
  file: TextFile,
  lines: Lines,
  numbers: NumberReader,
  count: number,
  options: ParseOptions,
): Molecule {
  const start = lines.number;
  checkLimit(`${file.name}, line ${start}`, count, MAX_POINTS, 'atoms');
  const cutShort = (): Error =>
    faultAt(file, start, `the file ends before the comment line and ${withCommas(count)} atoms promised here`);
  const comment = lines.next()?.trim();
  if (comment === undefined || count * SHORTEST_ATOM_LINE > file.size) throw cutShort();
  if (count === 0) throw faultAt(file, start, 'the molecule has no atoms');
  checkLimit(`${file.name}, line ${start + 1}`, comment.length, MAX_COMMENT_CHARACTERS, 'characters of comment');
  const { name, properties } = parseComment(detached(comment));
  if (properties && isPeriodic(properties) && !options.cluster) {
    throw faultAt(
      file,
      start + 1,
      'the cell is periodic, which is not supported; use --cluster to take its atoms as an isolated cluster',
    );
  }
  const { element, position } = atomLayout(file, start + 1, propertyOf(properties, 'properties'));
  const coordinates = new Float64Array(3 * count);
  const elements: string[] = [];
  for (let atom = 0; atom < count; atom++) {
    const symbol = element === 0 && position === 1 ? scanAtom(lines, numbers, coordinates, atom) : undefined;
    if (symbol) {
      elements.push(symbol);
      continue;
    }
    const line = lines.nextFilled();
    if (line === undefined) throw cutShort();
    const words = line.split(/\s+/);
    if (words.length < Math.max(position + 3, (element ?? 0) + 1)) {
      const expected = `atom ${atom + 1} of the ${count} that line ${start} promises, as an element and 3 coordinates`;
      throw faultAt(file, lines.number, `expected ${expected}, but found ${quote(line)}`);
    }
    if (element !== undefined) elements.push(elementOf(words[element]) ?? otherLabel(file, lines, words[element]));
    for (let axis = 0; axis < 3; axis++) {
      const value = numbers.read(words[position + axis], lines.number, 'a coordinate', name || undefined);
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
    ...(properties && { properties }),
  };
}

/** Takes the next line if it is an element and plain coordinates, and returns the element. */
function scanAtom(lines: Lines, numbers: NumberReader, coordinates: Float64Array, atom: number): string | undefined {
  if (!lines.startScan()) return undefined;
  lines.skipDelimiter(' ');
  const symbol = elementOf(lines.scanWord());
  for (let i = 3 * atom; i < 3 * atom + 3; i++) {
    coordinates[i] = lines.skipDelimiter(' ') ? numbers.scan(lines) : Number.NaN;
    if (Number.isNaN(coordinates[i])) return undefined;
  }
  return symbol && lines.endScan(true) ? symbol : undefined;
}

/** Dummy atoms and force-field types keep their labels. A fraction means that the element's column is missing. */
function otherLabel(file: TextFile, lines: Lines, label: string): string {
  if (/^\d+$/.test(label) || !isNumber(label)) return label;
  throw faultAt(file, lines.number, `${quote(label)} is neither an element nor an atomic number`);
}

/** Lines after the last frame, such as QM9's frequencies and SMILES, are passed over unless atoms are among them. */
function skipTrailingNotes(
  file: TextFile,
  lines: Lines,
  first: string,
  previous: Molecule | undefined,
  options: ParseOptions,
): void {
  const start = lines.number;
  const after = previous ? ` after the ${previous.coordinates.length / 3} atoms of the molecule above` : '';
  for (let line: string | undefined = first; line !== undefined; line = lines.nextFilled()) {
    const [label, ...rest] = line.split(/\s+/, 4);
    const isAtom = rest.length === 3 && rest.every(isNumber) && (elementOf(label) || !isNumber(label));
    if (isAtom || !previous) throw faultAt(file, start, `expected an atom count${after}, but found ${quote(first)}`);
  }
  warn(options, `${file.name}: ignored the text from line ${start} on, which has no atoms`);
}

/** A comment is the molecule's name, unless it is a list of `key=value` pairs, which may include a name. */
function parseComment(comment: string): { name: string; properties?: Record<string, string> } {
  if (!comment.includes('=')) return { name: comment };
  const pairs: [string, string][] = [];
  const words: string[] = [];
  PAIR.lastIndex = 0;
  for (let match = PAIR.exec(comment); match; match = PAIR.exec(comment)) {
    if (match[2] === undefined) words.push(match[1]);
    else pairs.push([unquote(match[1]), unquote(match[2].replace(/[,;]$/, ''))]);
  }
  // Formulas such as CH2=CH2 have the form of a pair, so it takes a number or a word for a key to make a list.
  if (!pairs.some(([key, value]) => isNumber(value) || /^\w[a-z_]{2}|^NAME$/.test(key))) return { name: comment };
  const properties = Object.fromEntries(pairs);
  const isExtended = propertyOf(properties, 'properties') !== undefined;
  return {
    name: propertyOf(properties, 'name')?.trim() ?? (words.length > 0 && !isExtended ? comment : ''),
    properties,
  };
}

function unquote(text: string): string {
  return /^(".*"|'.*')$/.test(text) ? text.slice(1, -1).replace(/\\(["\\])/g, '$1') : text;
}

function propertyOf(properties: Record<string, string> | undefined, key: string): string | undefined {
  return Object.entries(properties ?? {}).find(([name]) => name.toLowerCase() === key)?.[1];
}

/** A cell is periodic in every direction unless `pbc` says otherwise. */
function isPeriodic(properties: Record<string, string>): boolean {
  const pbc = propertyOf(properties, 'pbc');
  return pbc === undefined ? propertyOf(properties, 'lattice') !== undefined : /[t1]/i.test(pbc);
}

/** From a description such as `species:S:1:pos:R:3:forces:R:3`. */
function atomLayout(file: TextFile, line: number, description: string | undefined): AtomLayout {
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
