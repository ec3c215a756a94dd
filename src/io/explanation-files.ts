// Explanations as a table, and as extended XYZ whose `share` column a molecule viewer can colour by.
import { InputError } from '../core/errors.ts';
import type { PointCloud } from '../persistence/sample.ts';
import type { Explanation } from '../pipeline/explain.ts';
import { type Content, type CsvCell, inPieces, tableToCsv } from './table/csv.ts';

const COLUMNS = [
  'name',
  'part',
  'share',
  'channel',
  'birth',
  'death',
  'birth_points',
  'death_points',
  'atom',
  'element',
];

/** The `atom` rows divide up the same sum as the `bar` and `element` rows. `clouds` give the atoms' elements. */
export function explanationsToCsv(explanations: readonly Explanation[], clouds: readonly object[] = []): Content {
  function* rows(): Generator<CsvCell[]> {
    for (const [i, { name, prediction, constant, remainder, bars, elements, atoms }] of explanations.entries()) {
      const row = (part: string, share: number, cells: Record<string, CsvCell> = {}): CsvCell[] => [
        name,
        part,
        share,
        ...COLUMNS.slice(3).map((column) => cells[column]),
      ];
      for (const [part, share] of Object.entries({ prediction, constant, remainder })) yield row(part, share);
      for (const [element, share] of Object.entries(elements)) yield row('element', share, { element });
      for (const { share, birthPoints, deathPoints, ...bar } of bars) {
        yield row('bar', share, { ...bar, birth_points: birthPoints.join(' '), death_points: deathPoints.join(' ') });
      }
      const symbols = (clouds[i] as Partial<PointCloud> | undefined)?.elements;
      for (const [atom, share] of atoms?.entries() ?? []) yield row('atom', share, { atom, element: symbols?.[atom] });
    }
  }
  return tableToCsv(COLUMNS, { [Symbol.iterator]: rows });
}

/** `clouds` are the inputs that were explained. */
export function explanationsToXyz(explanations: readonly Explanation[], clouds: readonly object[]): Content {
  const without = explanations.find(({ atoms }, i) => !atoms || (clouds[i] as PointCloud).dimension > 3);
  if (without)
    throw new InputError(`${without.name} is not a molecule or points in space, so its shares can only be CSV`);
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replace(/\s/g, ' ')}"`;
  function* lines(): Generator<string> {
    for (const [i, { name, prediction, constant, remainder, atoms = [], class: label }] of explanations.entries()) {
      const { dimension, coordinates, elements, cell } = clouds[i] as PointCloud & { cell?: ArrayLike<number> };
      const keys = [
        cell?.length === 9 && `Lattice="${Array.from(cell).join(' ')}"`,
        'Properties=species:S:1:pos:R:3:share:R:1',
        `name=${quoted(name)}`,
        label !== undefined && `class=${quoted(label)}`,
        `prediction=${prediction} constant=${constant} remainder=${remainder}`,
      ];
      yield `${atoms.length}\n${keys.filter(Boolean).join(' ')}\n`;
      for (const [atom, share] of atoms.entries()) {
        const position = [0, 1, 2].map((axis) => (axis < dimension ? coordinates[dimension * atom + axis] : 0));
        yield `${elements?.[atom] ?? 'X'} ${position.join(' ')} ${share}\n`;
      }
    }
  }
  return { [Symbol.iterator]: () => inPieces(lines()) };
}
