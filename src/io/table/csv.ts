// Writing CSV in which every name stays text in a spreadsheet and reads back unchanged.
import Papa from 'papaparse';
import { formatNumber } from './numbers.ts';

/** A file's contents, in pieces: pass it to `writeOutput`, or make a `new Blob([...content])`. */
export type Content = Iterable<string | Uint8Array<ArrayBuffer>>;

export type CsvCell = string | number | boolean | null | undefined;

const PIECE_CHARACTERS = 1 << 16;

/** Text that a spreadsheet would run as a formula or a reader would trim, or that looks already protected. */
function needsProtection(text: string): boolean {
  return /^'*[=+\-@\s]/.test(text) || /\s/.test(text.slice(-1));
}

/** One cell. An apostrophe goes before text that needs protection. */
export function csvCell(cell: CsvCell): string {
  if (typeof cell === 'number') return formatNumber(cell);
  const text = String(cell ?? '');
  // Other delimiters are quoted too: a spreadsheet that parts cells by them would find a formula after one.
  const quotes = /[;\t]/.test(text);
  return /^\w[\w.-]*$/.test(text) ? text : Papa.unparse([[needsProtection(text) ? `'${text}` : text]], { quotes });
}

/** The text that `csvCell` was given, or a cell from elsewhere without its stray spaces. */
export function textOf(cell: string): string {
  return cell[0] === "'" && needsProtection(cell.slice(1)) ? cell.slice(1) : cell.trim();
}

/**
 * Rows of numbers and of plain words, each between `start` and `end`. JSON.stringify writes the digits that String()
 * does, in half the time, since it makes no string for each number.
 */
export function numberLines(start: string, rows: readonly (readonly (number | string)[])[], end: string): string {
  const text = JSON.stringify(rows).slice(2, -2).replaceAll('"', '');
  return start + text.split('],[').join(end + start) + end;
}

/** Gathers short texts into pieces that are worth a write. */
export function* inPieces(texts: Iterable<string>): Generator<string> {
  let piece = '';
  for (const text of texts) {
    piece += text;
    if (piece.length < PIECE_CHARACTERS) continue;
    yield piece;
    piece = '';
  }
  if (piece) yield piece;
}

/** A table as CSV. Numbers keep every digit, and null is an empty cell. */
export function tableToCsv(columns: readonly string[], rows: Iterable<readonly CsvCell[]>): Content {
  function* lines(): Generator<string> {
    yield `${columns.map(csvCell).join(',')}\n`;
    for (const row of rows) yield `${row.map(csvCell).join(',')}\n`;
  }
  return { [Symbol.iterator]: () => inPieces(lines()) };
}
