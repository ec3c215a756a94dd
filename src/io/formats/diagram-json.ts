// Our versioned JSON format for diagrams.
import { type Bars, type DiagramInput, toDiagrams } from '../../diagram/diagram.ts';
import { type Content, inPieces } from '../table/csv.ts';
import { formatNumber, toNumber } from '../table/numbers.ts';

const FORMAT = 'topokernel-diagrams';
export const VERSION = 1;

/** Diagrams as standard JSON, one a line, with infinity as the string `inf`. */
export function diagramsToJson(inputs: readonly DiagramInput[]): Content {
  const diagrams = toDiagrams(inputs);
  function* lines(): Generator<string> {
    yield `{"format":"${FORMAT}","version":${VERSION},"diagrams":[`;
    for (const [index, { name, filtration, bars }] of diagrams.entries()) {
      yield `${index > 0 ? ',' : ''}\n${JSON.stringify({ name, filtration, bars: bars.map(storedBars) })}`;
    }
    yield '\n]}\n';
  }
  return { [Symbol.iterator]: () => inPieces(lines()) };
}

function storedBars({ dimension, points, cutOff }: Bars): object {
  const stored = (value: number): number | string => (Number.isFinite(value) ? value : formatNumber(value));
  return {
    dimension,
    points: Array.from({ length: points.length / 2 }, (_, i) => [stored(points[2 * i]), stored(points[2 * i + 1])]),
    cutOff: cutOff && [...cutOff],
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
