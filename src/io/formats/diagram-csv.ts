import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/faults.ts';
import { BAR_COLUMNS, SIMPLEX_COLUMNS, simplexOf } from '../../diagram/columns.ts';
import { type Bars, type Diagram, type DiagramInput, toDiagrams } from '../../diagram/diagram.ts';
import { type Content, csvCell, inPieces, numberLines } from '../table/csv.ts';
import { jsonNumber } from '../table/numbers.ts';
import { versionFor } from './diagram-json.ts';

const BARS_AT_A_TIME = 1024;

/** Diagrams as CSV with the columns `name,dimension,birth,death`, and more where they have more to record. */
export function diagramsToCsv(inputs: readonly DiagramInput[]): Content {
  const diagrams = toDiagrams(inputs);
  checkNames(diagrams);
  const groups = diagrams.flatMap(rowGroups);
  return { [Symbol.iterator]: () => inPieces(csvLines(groups, versionFor(diagrams))) };
}

function checkNames(diagrams: readonly Diagram[]): void {
  const seen = new Set<string>();
  for (const { name } of diagrams) {
    if (!name) throw new InputError('a diagram needs a name to be written as CSV');
    if (seen.has(name.normalize()))
      throw new InputError(`two diagrams are called ${quote(name)}, and CSV would merge them`);
    seen.add(name.normalize());
  }
}

/** A diagram's lists that share a channel's name. Their rows share all that is not of one bar. */
interface RowGroup extends Diagram {
  readonly channel?: string;
}

function rowGroups({ name, bars, filtration }: Diagram): RowGroup[] {
  if (bars.length === 0) return [{ name, bars, filtration }];
  const byChannel = new Map<string | undefined, Bars[]>();
  for (const list of bars) if (!byChannel.get(list.channel)?.push(list)) byChannel.set(list.channel, [list]);
  return Array.from(byChannel, ([channel, lists]) => {
    if (lists.some((list) => JSON.stringify(list.filtration) !== JSON.stringify(lists[0].filtration))) {
      throw new InputError(`${name}: lists with different filtrations need different channels`);
    }
    return { name, channel, bars: lists, filtration: lists[0].filtration ?? filtration };
  });
}

function* csvLines(groups: readonly RowGroup[], version: number): Generator<string> {
  const settingsOf = ({ filtration }: Diagram): Record<string, string | number | boolean | undefined> => ({
    ...filtration,
  });
  const keys = new Set(
    groups.flatMap((group) =>
      Object.entries(settingsOf(group)).flatMap(([key, value]) => (value === undefined ? [] : [key])),
    ),
  );
  const further = BAR_COLUMNS.filter(({ name }) =>
    groups.some(({ bars }) => bars.some((list) => list[name]?.some(Boolean))),
  );
  const simplices = SIMPLEX_COLUMNS.filter(({ name }) => groups.some(({ bars }) => bars.some((list) => list[name])));
  const hasComputed = groups.some(
    ({ bars, filtration }) => filtration || (bars.length > 1 && bars.some(({ points }) => points.length === 0)),
  );
  const settings = keys.delete('kind') ? ['kind', ...[...keys].sort()] : [];
  const columns = [
    'name',
    ...(version > 1 ? ['channel'] : []),
    ...['dimension', 'birth', 'death'],
    ...[...further, ...simplices].map(({ heading }) => heading),
    ...(hasComputed ? ['computed_dimensions'] : []),
    ...settings.map((key) => (key === 'kind' ? 'filtration' : `filtration_${key}`)),
    ...(version > 1 ? ['format_version'] : []),
  ];
  yield `${columns.map(csvCell).join(',')}\n`;
  for (const group of groups) {
    const item = [group.name, ...(version > 1 ? [group.channel] : [])].map(csvCell).join(',');
    const constants = [
      ...(hasComputed ? [group.bars.map(({ dimension }) => dimension).join(' ')] : []),
      ...settings.map((key) => csvCell(settingsOf(group)[key])),
      ...(version > 1 ? [version] : []),
    ];
    const end = `${constants.map((cell) => `,${cell}`).join('')}\n`;
    if (group.bars.every(({ points }) => points.length === 0)) {
      yield `${item},${group.bars[0]?.dimension ?? ''},,${','.repeat(further.length + simplices.length)}${end}`;
    }
    for (const list of group.bars) {
      const { points } = list;
      const start = `${item},${list.dimension ?? ''},`;
      for (let first = 0; first < points.length / 2; first += BARS_AT_A_TIME) {
        yield numberLines(start, barRows(list, first, further, simplices), end);
      }
    }
  }
}

function barRows(
  list: Bars,
  first: number,
  further: typeof BAR_COLUMNS,
  simplices: readonly (typeof SIMPLEX_COLUMNS)[number][],
): (number | string)[][] {
  const { points } = list;
  const rows: (number | string)[][] = [];
  for (let bar = first; bar < Math.min(first + BARS_AT_A_TIME, points.length / 2); bar++) {
    const row = [jsonNumber(points[2 * bar]), jsonNumber(points[2 * bar + 1])];
    for (const { name } of further) row.push(list[name]?.[bar] ?? 0);
    for (const { name } of simplices) row.push(simplexOf(list[name], bar).join(' '));
    rows.push(row);
  }
  return rows;
}
