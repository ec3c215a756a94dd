// JSON: diagrams, nested lists of numbers, or a table as a list of records or as named columns.
import { InputError } from '../../core/errors.ts';
import { faultAt } from '../../core/faults.ts';
import type { DataFile } from '../file.ts';
import { numberedName } from '../item.ts';
import { blockFromArray, type NumberBlock } from '../kinds/number-block.ts';
import { checkLimit, MAX_COMMENT_KEYS, MAX_JSON_BYTES, MAX_JSON_DEPTH } from '../limits.ts';
import { diagramsFromJson, itemsFromBlocks, itemsFromRows } from '../on-demand.ts';
import { numbersKind } from '../options.ts';
import { columnRows, type RowSource } from '../table/rows.ts';
import { isRecord, isStoredDiagrams, numberOf } from './diagram-json.ts';
import type { FileFormat } from './format.ts';

export const json: FileFormat = {
  extensions: ['json'],
  options: ['columns', 'splitBy', 'stack'],
  recognises: (file) => file.extension === 'json' || /^\s*[[{]\s*["[\]{\d-]/.test(file.head),
  rows(file) {
    const rows = tableIn(file, parseJson(file), true);
    if (!rows)
      throw new InputError(`${file.name}: expected a list of records, or an object with a list for each column`);
    return rows;
  },
  items(file, settings) {
    const value = parseJson(file);
    const kind = numbersKind(file.name, settings);
    if (isStoredDiagrams(value)) return diagramsFromJson(file, value);
    const rows = tableIn(file, value, Boolean(settings.columns ?? settings.splitBy));
    if (rows) return itemsFromRows(rows, settings);
    if (settings.given.columns ?? settings.given.splitBy)
      throw new InputError(`${file.name}: nested lists have no columns to choose`);
    if (kind === 'diagrams') return diagramsFromJson(file, value);
    // The items of a list may differ in size, which one array cannot.
    const isList = Array.isArray(value) && (settings.stack || (kind !== 'image' && Array.isArray(value[0]?.[0])));
    const parts: [string, unknown][] = isList
      ? value.map((part, i) => [numberedName(file.stem, i, value.length), part])
      : isRecord(value)
        ? Object.entries(value)
        : [[file.stem, value]];
    const place = (name: string): string => (parts.length > 1 ? `${file.name}, item ${name}` : file.name);
    const blocks = parts.map(([name, part]) => blockFromJson(place(name), name, part));
    return itemsFromBlocks(file, blocks, { ...settings, stack: settings.stack && !isList });
  },
};

/** Lists by name are items, unless they are `wanted` as columns or are births and deaths. pandas keys a column by row. */
function tableIn(file: DataFile, value: unknown, wanted: boolean): RowSource | undefined {
  const isFlat = (cells: unknown): cells is object =>
    typeof cells === 'object' &&
    cells !== null &&
    Object.values(cells).every((cell) => typeof cell !== 'object' || cell === null);
  if (Array.isArray(value)) {
    if (value.length === 0 || !value.every((record) => isRecord(record) && isFlat(record))) return undefined;
    const keys = [...new Set(value.flatMap(Object.keys))];
    checkLimit(file.name, keys.length, MAX_COMMENT_KEYS, 'different keys');
    return columnRows(
      file,
      keys.map((key) => [key, value.map((record) => (Object.hasOwn(record, key) ? record[key] : ''))]),
    );
  }
  const columns = isRecord(value) ? Object.entries(value) : [];
  const isTable = (wanted || columns.some(([key]) => /^(births?|x)$/i.test(key))) && columns.length > 0;
  if (!isTable || !columns.every(([, cells]) => isFlat(cells))) return undefined;
  return columnRows(
    file,
    columns.map(([key, cells]) => [key, Object.values(cells as object)]),
  );
}

/** Nested lists, all equally long at each level. */
function blockFromJson(place: string, name: string, lists: unknown): NumberBlock {
  const shape: number[] = [];
  for (let level = lists; Array.isArray(level); level = level[0]) shape.push(level.length);
  if (shape.length === 0) throw new InputError(`${place}: expected nested lists of numbers`);
  const values: number[] = [];
  const gather = (value: unknown, axis: number): void => {
    if (axis === shape.length) values.push(numberOf(value));
    else if (Array.isArray(value) && value.length === shape[axis]) for (const part of value) gather(part, axis + 1);
    else throw new InputError(`${place}: the lists at depth ${axis} do not all have ${shape[axis]} entries`);
  };
  gather(lists, 0);
  return blockFromArray(place, name, { shape, values: new Float64Array(values) });
}

const STRING_OR_CONSTANT = /"[^"\\]*(?:\\.[^"\\]*)*"?|(-?Infinity|NaN)/g;

/** Parses JSON. The bare `Infinity`, `-Infinity` and `NaN` that Python writes come back as strings. */
function parseJson(file: DataFile): unknown {
  checkLimit(file.name, file.bytes.length, MAX_JSON_BYTES, 'bytes of JSON');
  const given = file.text();
  checkDepth(file, given);
  const text = /Infinity|NaN/.test(given)
    ? given.replace(STRING_OR_CONSTANT, (match, constant) => (constant ? `"${match}"` : match))
    : given;
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const cause = `this is not valid JSON (${message.replace(/\s+/g, ' ').replace(/ in JSON at .*/, '')})`;
    const position = /position (\d+)/.exec(message)?.[1];
    if (position === undefined) throw new InputError(`${file.name}: ${cause}`);
    throw faultAt(file, lineAt(text, Number(position)), cause);
  }
}

function lineAt(text: string, position: number): number {
  let line = 1;
  for (let end = text.indexOf('\n'); end >= 0 && end < position; end = text.indexOf('\n', end + 1)) line++;
  return line;
}

const [QUOTE, LIST, BACKSLASH, END_LIST, OBJECT, END_OBJECT] = [34, 91, 92, 93, 123, 125];

function checkDepth(file: DataFile, text: string): void {
  let depth = 0;
  let inString = false;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === QUOTE) inString = !inString;
    else if (inString) i += code === BACKSLASH ? 1 : 0;
    else if (code === END_LIST || code === END_OBJECT) depth--;
    else if ((code === LIST || code === OBJECT) && ++depth > MAX_JSON_DEPTH) {
      throw faultAt(file, lineAt(text, i), `the JSON is nested deeper than the limit of ${MAX_JSON_DEPTH} levels`);
    }
  }
}
