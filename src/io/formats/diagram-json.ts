// Our versioned JSON format for diagrams.
import { BAR_COLUMNS, SIMPLEX_COLUMNS, simplexOf } from '../../diagram/columns.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import { type Bars, type DiagramInput, toDiagrams } from '../../diagram/diagram.ts';
import { type Content, inPieces } from '../table/csv.ts';
import { jsonNumber, toNumber } from '../table/numbers.ts';

const FORMAT = 'topokernel-diagrams';
/** Of this format and of our CSV. Version 2 adds channels, and is written only for those, so 0.1.0 reads the rest. */
export const VERSION = 2;

export function versionFor(diagrams: readonly Diagram[]): number {
  return diagrams.some(({ bars }) => bars.some(({ channel, filtration }) => channel ?? filtration)) ? 2 : 1;
}

/** Diagrams as standard JSON, one a line, with infinity as the string `inf`. */
export function diagramsToJson(inputs: readonly DiagramInput[]): Content {
  const diagrams = toDiagrams(inputs);
  function* lines(): Generator<string> {
    yield `{"format":"${FORMAT}","version":${versionFor(diagrams)},"diagrams":[`;
    for (const [index, { name, filtration, bars }] of diagrams.entries()) {
      yield `${index > 0 ? ',' : ''}\n${JSON.stringify({ name, filtration, bars: bars.map(storedBars) })}`;
    }
    yield '\n]}\n';
  }
  return { [Symbol.iterator]: () => inPieces(lines()) };
}

function storedBars(bars: Bars): object {
  const { channel, dimension, filtration, points } = bars;
  return {
    channel,
    dimension,
    filtration,
    points: Array.from({ length: points.length / 2 }, (_, i) => [
      jsonNumber(points[2 * i]),
      jsonNumber(points[2 * i + 1]),
    ]),
    ...Object.fromEntries(BAR_COLUMNS.map(({ name }) => [name, bars[name] && [...bars[name]]])),
    ...Object.fromEntries(
      SIMPLEX_COLUMNS.map(({ name }) => [
        name,
        bars[name] && Array.from({ length: points.length / 2 }, (_, i) => simplexOf(bars[name], i)),
      ]),
    ),
  };
}

export function isStoredDiagrams(json: unknown): json is Record<string, unknown> {
  return isRecord(json) && json.format === FORMAT;
}

/** NaN for anything that is neither a number nor the text of one. */
export function numberOf(value: unknown): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && !value.includes(',') ? toNumber(value) : Number.NaN;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
