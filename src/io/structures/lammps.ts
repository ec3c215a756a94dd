// LAMMPS's text dumps, in the simulation's own units.
import { elementOf } from '../elements.ts';
import type { DataFile } from '../file.ts';
import type { ReadSettings } from '../options.ts';
import {
  type Atom,
  elementOfType,
  fromFractions,
  Records,
  type Structure,
  type StructureReader,
  structureOf,
} from './atoms.ts';

interface Box {
  readonly origin: readonly number[];
  readonly vectors: readonly number[];
  /** Those of the vectors along which it repeats. */
  readonly cell?: Float64Array;
}

export const read: StructureReader = (file, settings) => {
  const lines = new Records(file);
  const frames: Structure[] = [];
  const properties: Record<string, string> = {};
  let count: number | undefined;
  let box: Box | undefined;
  for (let line = lines.nextFilled(); line !== undefined; line = lines.nextFilled()) {
    const [item, kind, ...rest] = line.split(/\s+/);
    if (item !== 'ITEM:' || !kind) throw lines.fault('expected a line that starts with ITEM:');
    if (kind === 'BOX') box = readBox(lines, rest);
    else if (kind === 'NUMBER') count = lines.count(lines.line('the number of atoms'));
    else if (kind !== 'ATOMS') properties[kind.toLowerCase()] = lines.line(`the ${kind}`).trim();
    else if (!box || count === undefined) throw lines.fault('the atoms come before their number or their box');
    else {
      const atoms = readAtoms(file, lines, { count, box, columns: rest }, settings);
      frames.push(
        structureOf(file, atoms, { cell: settings.cluster ? undefined : box.cell, properties: { ...properties } }),
      );
      count = undefined;
    }
  }
  if (count !== undefined) throw lines.fault('the file ends before the atoms');
  return frames;
};

function readBox(lines: Records, heading: readonly string[]): Box {
  const isGeneral = heading.includes('abc');
  const rows = [1, 2, 3].map(() =>
    lines.numbers(lines.words('the box'), isGeneral ? 4 : heading.includes('xy') ? 3 : 2, 'the bounds of the box'),
  );
  const [xy, xz, yz] = rows.map((row) => row[2] ?? 0);
  // A tilted box is given by the bounds of the upright one around it.
  const overhangs = [[0, xy, xz, xy + xz], [0, yz], [0]];
  const low = rows.map((row, k) => row[0] - Math.min(...overhangs[k]));
  const [a, b, c] = rows.map((row, k) => row[1] - Math.max(...overhangs[k]) - low[k]);
  const vectors = isGeneral ? rows.flatMap((row) => row.slice(0, 3)) : [a, 0, 0, xy, b, 0, xz, yz, c];
  const flags = heading.filter((word) => /^[pfsm]{2}$/.test(word));
  const cell = Float64Array.from(vectors.filter((_, i) => (flags[Math.floor(i / 3)] ?? 'pp') === 'pp'));
  return { origin: isGeneral ? rows.map((row) => row[3]) : low, vectors, cell: cell.length > 0 ? cell : undefined };
}

/** In the order of their ids, which a parallel run shuffles. */
function readAtoms(
  file: DataFile,
  lines: Records,
  { count, box, columns }: { count: number; box: Box; columns: readonly string[] },
  settings: ReadSettings,
): Atom[] {
  const style = ['u', '', 'su', 's'].find((end) => [...'xyz'].every((axis) => columns.includes(axis + end)));
  if (style === undefined) throw lines.fault('the atoms have no columns x, y and z, scaled, unwrapped or plain');
  const [id, type, symbol, ...axes] = ['id', 'type', 'element', ...[...'xyz'].map((axis) => axis + style)].map((name) =>
    columns.indexOf(name),
  );
  const atoms: (Atom & { id: number })[] = [];
  for (let i = 0; i < count; i++) {
    const words = lines.words(`atom ${i + 1} of ${count}`);
    if (words.length !== columns.length)
      throw lines.fault(`expected atom ${i + 1} of ${count}, with ${columns.length} columns`);
    const numbers = lines.numbers(
      axes.map((column) => words[column]),
      3,
      'three coordinates',
    );
    // A type may be a label, such as an element's symbol.
    const label = words[symbol >= 0 && !(settings.atomTypes && type >= 0) ? symbol : type] ?? '1';
    atoms.push({
      id: Number(words[id] ?? i),
      element: /^\d+$/.test(label) ? elementOfType(file, Number(label), settings) : (elementOf(label) ?? label),
      position: style.startsWith('s')
        ? fromFractions(numbers, box.vectors).map((value, k) => value + box.origin[k])
        : numbers,
    });
  }
  return atoms.sort((a, b) => a.id - b.id);
}
