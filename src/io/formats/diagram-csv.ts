import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/faults.ts';
import { type Diagram, type DiagramInput, toDiagrams } from '../../diagram/diagram.ts';
import { type Content, csvCell, inPieces } from '../table/csv.ts';
import { formatNumber } from '../table/numbers.ts';

/** Diagrams as CSV with the columns `name,dimension,birth,death`, and more where they have more to record. */
export function diagramsToCsv(inputs: readonly DiagramInput[]): Content {
  const diagrams = toDiagrams(inputs);
  checkNames(diagrams);
  return { [Symbol.iterator]: () => inPieces(csvLines(diagrams)) };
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

function* csvLines(diagrams: readonly Diagram[]): Generator<string> {
  const settingsOf = ({ filtration }: Diagram): Record<string, string | number | boolean | undefined> => ({
    ...filtration,
  });
  const keys = new Set(
    diagrams.flatMap((diagram) =>
      Object.entries(settingsOf(diagram)).flatMap(([key, value]) => (value === undefined ? [] : [key])),
    ),
  );
  const hasCutOff = diagrams.some(({ bars }) => bars.some(({ cutOff }) => cutOff?.includes(1)));
  const hasComputed = diagrams.some(
    ({ bars, filtration }) => filtration || (bars.length > 1 && bars.some(({ points }) => points.length === 0)),
  );
  const settings = keys.delete('kind') ? ['kind', ...[...keys].sort()] : [];
  const columns = [
    ...['name', 'dimension', 'birth', 'death'],
    ...(hasCutOff ? ['cut_off'] : []),
    ...(hasComputed ? ['computed_dimensions'] : []),
    ...settings.map((key) => (key === 'kind' ? 'filtration' : `filtration_${key}`)),
  ];
  yield `${columns.map(csvCell).join(',')}\n`;
  for (const diagram of diagrams) {
    const name = csvCell(diagram.name);
    const constants = [
      ...(hasComputed ? [diagram.bars.map(({ dimension }) => dimension).join(' ')] : []),
      ...settings.map((key) => csvCell(settingsOf(diagram)[key])),
    ];
    const end = `${constants.map((cell) => `,${cell}`).join('')}\n`;
    const ends = hasCutOff ? [`,0${end}`, `,1${end}`] : [end];
    if (diagram.bars.every(({ points }) => points.length === 0)) {
      yield `${name},${diagram.bars[0]?.dimension ?? ''},,${hasCutOff ? ',' : ''}${end}`;
    }
    for (const { dimension, points, cutOff } of diagram.bars) {
      const start = `${name},${dimension ?? ''},`;
      for (let i = 0; i < points.length; i += 2) {
        yield `${start}${formatNumber(points[i])},${formatNumber(points[i + 1])}${ends[cutOff?.[i / 2] ? 1 : 0]}`;
      }
    }
  }
}
