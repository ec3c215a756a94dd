// Delimited text: finding the delimiter, and walking through the rows.
import Papa from 'papaparse';
import { faultAt } from '../../core/faults.ts';
import type { TextFile } from '../text.ts';
import { Lines } from './lines.ts';

/** A space stands for any run of white space. */
export type Delimiter = ',' | ';' | '\t' | '|' | ' ';

/** Given a row, it may go on to scan those that follow from `lines`. */
export type RowVisitor = (cells: string[], line: number, lines: Lines) => void;

const MAX_LINES_IN_ROW = 100;
const SAMPLE_LENGTH = 10_000;
const STARTS_WITH_WORD = /^\s*[a-z]{2}/i;

/** Calls `visit` on each row that is not blank, after the first `skip` lines, which need not be valid CSV. */
export function forEachRow(file: TextFile, delimiter: Delimiter, skip: number, visit: RowVisitor): void {
  const lines = new Lines(file);
  const parser = new Papa.Parser({ delimiter, newline: '\n' });
  for (let text = lines.next(); text !== undefined; text = lines.next()) {
    const line = lines.number;
    if (line <= skip) continue;
    const isQuoted = delimiter !== ' ' && text.includes('"') && !isComment(text);
    const cells = isQuoted ? splitQuoted(parser, text, lines) : splitLine(text, delimiter);
    if (!cells) throw faultAt(file, line, 'a quotation mark is not closed, or text follows it');
    if (cells.some(isFilled)) visit(cells, line, lines);
  }
}

/** A quoted cell may hold line breaks, and so take further lines. */
function splitQuoted(parser: Papa.Parser, firstLine: string, lines: Lines): string[] | undefined {
  let text = firstLine;
  for (let count = 0; count < MAX_LINES_IN_ROW; count++) {
    const { data, errors }: Papa.ParseResult<string[]> = parser.parse(`${text}\n`, 0, true);
    if (errors.length > 0) break;
    if (data.length > 0) return data[0];
    const more = lines.next();
    if (more === undefined) break;
    text += `\n${more}`;
  }
  return undefined;
}

export function isFilled(cell: string): boolean {
  return cell.trim() !== '';
}

/** Drops the empty cells that a spreadsheet leaves at the end of a row, keeping at least `least` cells. */
export function dropEmptyEnd(cells: string[], least: number): void {
  while (cells.length > least && !isFilled(cells[cells.length - 1])) cells.pop();
}

/** Whether a cell starts a `#` comment. A spreadsheet's `#N/A` or `#DIV/0!` is a value that went wrong. */
export function isComment(cell: string): boolean {
  return cell.includes('#') && /^\s*#(?!N\/A\b|[A-Z/0]+[!?]\s*$)/.test(cell);
}

export function splitLine(line: string, delimiter: Delimiter): string[] {
  if (!line.includes('"')) return delimiter === ' ' ? line.trim().split(/\s+/) : line.split(delimiter);
  if (delimiter !== ' ') return Papa.parse<string[]>(`${line}\n`, { delimiter, newline: '\n' }).data[0];
  return Array.from(line.matchAll(/"([^"]*)"|\S+/g), (match) => match[1] ?? match[0]);
}

/** The delimiter of a table of numbers, judged by lines well below any titles. */
export function guessDelimiter({ head }: TextFile): Delimiter {
  const pieces = head
    .trimEnd()
    .slice(-SAMPLE_LENGTH)
    .split('\n')
    .map((line) => line.replace(/#.*/, '').replace(/"[^"]*"/g, '0'))
    .filter((line) => /\d/.test(line));
  // The two ends of a long text's sample may be parts of lines.
  const lines = head.length > SAMPLE_LENGTH && pieces.length > 2 ? pieces.slice(1, -1) : pieces;
  const worded = lines.filter((line) => STARTS_WITH_WORD.test(line));
  const numeric = lines.filter((line) => !STARTS_WITH_WORD.test(line));
  // Lines that start with a word are titles or notes, unless they are most of the table and run to its end.
  const isLabelled = worded.length > numeric.length && worded.at(-1) === lines.at(-1);
  const sample = (isLabelled ? worded : numeric).slice(-5).join('\n');
  if (sample.includes(';')) return ';';
  // Only white space lies between two numbers, so it parts them, and any commas are decimal marks.
  const spaced = /(^|[\s,])[-+\d.][\d.e+-]* +[-+\d.]+(?![-:\d])/im.test(sample);
  if (/[^,\s] *\t[\t ]*[^,\s]/.test(sample)) return spaced || /^[^\t\n]*\d +\S[^\t\n]*$/m.test(sample) ? ' ' : '\t';
  return sample.includes(',') && !spaced ? ',' : ' ';
}
