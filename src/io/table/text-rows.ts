// Delimited text: finding the delimiter, and parting the lines.
import Papa from 'papaparse';
import { type DataFile, Lines } from '../file.ts';
import { DELIMITERS, type Delimiter } from '../options.ts';
import type { Cells } from './cells.ts';
import { isNumber } from './numbers.ts';
import { type Row, type RowSource, split, toRow } from './rows.ts';

const MAX_LINES_IN_ROW = 100;
const SAMPLE_LENGTH = 50_000;
/** As in `0 inf # essential`. */
const NUMBERS_THEN_COMMENT = /^((?:[-+\d\s.,;e]|inf(?:inity)?)+\s)#(\s|$)/i;

export function textRows(file: DataFile, delimiter = findDelimiter(file.head)): RowSource {
  const lines = new Lines(file);
  // Lines that were taken in search of a closing quotation mark.
  const ahead: string[] = [];
  const scan = (cells: Cells): boolean => ahead.length === 0 && lines.scan(cells);
  return { file, rows: splitRows(lines, delimiter, ahead), scan, delimiter };
}

function* splitRows(lines: Lines, delimiter: Delimiter, ahead: string[]): Generator<Row> {
  const parser = new Papa.Parser({ delimiter, newline: '\n' });
  for (let text = lines.next(); text !== undefined; text = ahead.shift() ?? lines.next()) {
    const line = lines.number - ahead.length;
    if (text.includes('#')) text = NUMBERS_THEN_COMMENT.exec(text)?.[1] ?? text;
    if (!text.includes('"')) {
      yield toRow(split(text.endsWith('\r') ? text.slice(0, -1) : text, delimiter), line);
    } else {
      const words = (): string[] => Array.from(`${text}`.matchAll(/"([^"]*)"|\S+/g), (match) => match[1] ?? match[0]);
      const cells = delimiter === ' ' ? words() : splitQuoted(parser, text, ahead, lines);
      // pandas writes a missing value that is alone in its row as "", so that it is no blank line.
      yield toRow(cells ?? split(text, delimiter), line, text, cells?.length === 1 ? 1 : 0, !cells);
    }
  }
}

/** A quoted cell may hold line breaks, and so take further lines. */
function splitQuoted(parser: Papa.Parser, first: string, ahead: string[], lines: Lines): string[] | undefined {
  for (let taken = 0, text = first; taken < MAX_LINES_IN_ROW; text += `\n${ahead[taken++]}`) {
    const { data, errors }: Papa.ParseResult<string[]> = parser.parse(`${text}\n`, 0, true);
    if (errors.length > 0) break;
    if (data.length > 0) {
      ahead.splice(0, taken);
      return data[0];
    }
    const more = ahead[taken] ?? lines.next();
    if (more === undefined) break;
    ahead[taken] = more;
  }
  return undefined;
}

/**
 * Of the marks that part most lines of the data: the one that also parts a header into as many cells, or else the
 * first that leaves no two numbers in one cell, as a comma would in `0,5 1,5`. With no such mark, white space.
 */
function findDelimiter(head: string): Delimiter {
  const sample = head.length > SAMPLE_LENGTH ? head.slice(0, SAMPLE_LENGTH).replace(/\n[^\n]*$/, '') : head;
  // Marks do not count in R's [1,], in quoted cells or in comments.
  const unquoted = /["[]/.test(sample)
    ? sample.replace(/\[\d*,\d*\]|"[^"\n]*"|(?<=^|[,;\t])"[^"]{0,1000}"(?=[,;\t\r\n])/gm, 'x')
    : sample;
  const lines = (unquoted.includes('#') ? unquoted.replace(/(^|[ \t])#( .*)?$/gm, '') : unquoted)
    .split('\n')
    .filter((line) => /[^\s,;]/.test(line));
  const data = lines.slice((lines.length - 1) >> 1).slice(-8);
  const last = data.at(-1) ?? '';
  const all = Object.values(DELIMITERS).filter((mark) => mark !== ' ');
  const common = all.filter((mark) => 2 * data.filter((line) => line.includes(mark)).length >= data.length);
  const marks = [...common, ...all.filter((mark) => last.includes(mark))];
  const partsHeader = (mark: Delimiter): boolean => {
    const { length } = last.split(mark);
    const isHeader = (cells: string[]): boolean =>
      cells.length === length && !cells.some((cell) => /^\s*[-+.]?\d/.test(cell));
    return length > 1 && lines.slice(0, -1).some((line, i) => i < 200 && isHeader(line.split(mark)));
  };
  const joinsNumbers = (mark: Delimiter): boolean =>
    data.some((line) =>
      line.split(mark, 50).some((cell) => {
        const words = split(cell, ' ');
        // Beside tabs, spaces may also align a label with the first number.
        return words.length > 1 && (words.every(isNumber) || (mark === '\t' && /\s-?\d*\.\d+\s*$/.test(cell)));
      }),
    );
  // A single column needs no delimiter, and a bar leaves its heading whole.
  const fallback = data.some((line) => /\S\s+\S/.test(line)) ? ' ' : '|';
  return marks.find(partsHeader) ?? marks.find((mark) => mark === ';' || !joinsNumbers(mark)) ?? fallback;
}
