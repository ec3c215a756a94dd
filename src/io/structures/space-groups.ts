// Symmetry operators, from their formulas or from Mol*'s tables of space groups.
import {
  GroupData,
  getSpacegroupNumberFromIndex,
  OperatorData,
  SpacegroupNameToIndexMap,
  TransformData,
} from 'molstar/lib/mol-math/geometry/spacegroup/tables.js';
import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/faults.ts';
import type { DataFile } from '../file.ts';

/** Three rows, each of the factors of x, y and z and a constant. */
export type Operator = readonly (readonly number[])[];

/** International Tables gives these groups two origins, and a name alone does not say which is meant. */
const TWO_ORIGINS = [
  48, 50, 59, 68, 70, 85, 86, 88, 125, 126, 129, 130, 133, 134, 137, 138, 141, 142, 201, 203, 222, 224, 227, 228,
];

/** From text such as `-x, y+1/2, x-z`. */
export function parseOperator(file: DataFile, text: string): Operator {
  const rows = text
    .toLowerCase()
    .replace(/\s/g, '')
    .split(',')
    .map((formula) => {
      const row = [0, 0, 0, 0];
      for (const term of formula.split(/(?=[+-])/)) {
        const [, sign, top, bottom, axis] = /^([+-]?)([\d.]+)?(?:\/(\d+))?\*?([xyz])?$/.exec(term) ?? [];
        row[axis ? 'xyz'.indexOf(axis) : 3] +=
          (top ?? axis) ? Number(sign + (top ?? 1)) / Number(bottom ?? 1) : Number.NaN;
      }
      return row;
    });
  if (rows.length === 3 && rows.flat().every(Number.isFinite)) return rows;
  throw new InputError(`${file.name}: ${quote(text)} is not a symmetry operator`);
}

const squeezed = (text: string): string => text.replace(/[\s_]/g, '').toLowerCase();

/** Of two names that are spelt alike, the first counts. */
const GROUP_INDICES = new Map(
  Object.entries<number>(SpacegroupNameToIndexMap)
    .map(([name, index]) => [squeezed(name), index] as const)
    .reverse(),
);

/** By Hermann–Mauguin symbol. `parameters` are the cell's, which tell some settings apart. */
export function operatorsOfGroup(file: DataFile, name: string, [, , , alpha, , gamma]: readonly number[]): Operator[] {
  // The tables call the hexagonal setting of a rhombohedral group H.
  const own = squeezed(name).replace(/^r([^:]*)(:[hr])?$/, gamma === 120 ? 'h$1' : 'r$1');
  // A short monoclinic symbol has b as its unique axis.
  const spellings = [own, ...(alpha === 90 && gamma === 90 ? [`${own[0]}1${own.slice(1)}1`] : [])];
  const [index] = spellings.flatMap((spelling) => GROUP_INDICES.get(spelling) ?? []);
  if (index === undefined || TWO_ORIGINS.includes(getSpacegroupNumberFromIndex(index) % 1000)) {
    throw new InputError(
      `${file.name}: the space group ${quote(name)} does not settle the symmetry; save the file as a CIF that lists its operators`,
    );
  }
  return GroupData[index].map((operator) => OperatorData[operator].map((row) => TransformData[row]));
}
