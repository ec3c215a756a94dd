// VASP's POSCAR and CONTCAR, in ångströms.
import { elementOf } from '../elements.ts';
import { type Atom, elementOfType, fromFractions, Records, type StructureReader, structureOf } from './atoms.ts';

export const read: StructureReader = (file, settings) => {
  const lines = new Records(file);
  const title = lines.words('the title');
  const given = lines.words('the scale');
  const scale = lines.numbers(given, given.length > 2 && Number(given[1]) > 0 ? 3 : 1, 'the scale');
  const v = [1, 2, 3].flatMap(() => lines.numbers(lines.words('the cell'), 3, 'a cell vector'));
  const volume = Math.abs(
    v[0] * (v[4] * v[8] - v[5] * v[7]) - v[1] * (v[3] * v[8] - v[5] * v[6]) + v[2] * (v[3] * v[7] - v[4] * v[6]),
  );
  if (volume === 0 || scale[0] === 0) throw lines.fault('the cell has no volume');
  // A negative scale is the cell's volume.
  const scaled = (value: number, i: number): number =>
    value * (scale[0] < 0 ? Math.cbrt(-scale[0] / volume) : scale[i % scale.length]);
  const cell = Float64Array.from(v, scaled);

  const nextWords = (what: string): string[] => lines.line(what).split(/[!#]/)[0].match(/\S+/g) ?? [''];
  const first = nextWords('the numbers of atoms');
  const hasSymbols = !/^\d/.test(first[0]);
  const counts = (hasSymbols ? nextWords('the numbers of atoms') : first).map((word) => lines.count(word));
  if (hasSymbols && first.length !== counts.length)
    throw lines.fault(`there are ${first.length} elements but ${counts.length} counts`);
  // VASP 4 has no line of symbols, and by custom has them as the title.
  const isTitled =
    !settings.atomTypes && title.length === counts.length && title.every((word) => elementOf(word) === word);
  const symbols = hasSymbols ? first : isTitled ? title : undefined;
  let mode = lines.line('the coordinates').trim();
  if (/^s/i.test(mode)) mode = lines.line('the coordinates').trim();
  if (!/^[dck]/i.test(mode)) throw lines.fault('expected Direct or Cartesian');
  const atoms: Atom[] = [];
  for (const [type, count] of counts.entries()) {
    const element = symbols
      ? (elementOf(symbols[type].split(/[/_.]/)[0]) ?? symbols[type])
      : elementOfType(file, type + 1, settings);
    for (let i = 0; i < count; i++) {
      const numbers = lines.numbers(lines.words(`atom ${atoms.length + 1}`), 3, 'three coordinates');
      atoms.push({ element, position: /^d/i.test(mode) ? fromFractions(numbers, cell) : numbers.map(scaled) });
    }
  }
  return [structureOf(file, atoms, { cell: settings.cluster ? undefined : cell })];
};
