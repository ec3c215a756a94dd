// Diagrams as a table with a header: ours, R's and any other with `birth` and `death` columns.

import { faultAt, quote, someOf } from '../../core/faults.ts';
import { fold } from '../../core/suggest.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import type { Filtration } from '../../diagram/filtration.ts';
import { BarCollector } from '../bars.ts';
import { stemOf } from '../file-names.ts';
import { type ParseOptions, warn } from '../item.ts';
import { checkLimit, MAX_ITEMS } from '../limits.ts';
import { textOf } from '../table/csv.ts';
import { findColumn, forEachRecord, type Header, requireColumn } from '../table/header.ts';
import type { Lines } from '../table/lines.ts';
import { NumberReader } from '../table/numbers.ts';
import { type Delimiter, isFilled } from '../table/rows.ts';
import { detached, type TextFile } from '../text.ts';
import { readFiltration, toBoolean } from './stored-filtration.ts';

const HARMLESS_COLUMN = /^(|field|persistence|lifetime|length)$/i;
const DIMENSION_COLUMNS = ['dimension', 'dim', 'homology_dimension', 'degree'];

/** Where each of our columns is, or -1. */
interface Layout {
  readonly delimiter: Delimiter;
  readonly name: number;
  readonly dimension: number;
  readonly birth: number;
  readonly death: number;
  readonly cutOff: number;
  readonly computed: number;
  readonly filtration: number;
  readonly version: number;
  /** The filtration setting in each further column. */
  readonly settings: ReadonlyMap<number, string>;
}

interface Entry {
  readonly name: string;
  readonly collector: BarCollector;
  readonly line: number;
  /** The cells that must be the same in all of an item's rows. */
  readonly constants: readonly string[];
  readonly filtration: Filtration | undefined;
}

export function parseDiagramTable(file: TextFile, header: Header, options: ParseOptions): Diagram[] {
  const layout = layoutOf(file, header, options);
  const constantColumns = [layout.version, layout.computed, layout.filtration, ...layout.settings.keys()].filter(
    (column) => column >= 0,
  );
  const numbers = new NumberReader(file.name, header.delimiter);
  const stem = stemOf(file.name);
  const entries = new Map<string, Entry>();
  const scattered = new Set<string>();
  let previous: Entry | undefined;
  forEachRecord(file, header, Math.max(layout.birth, layout.death) + 1, (cells, line, lines) => {
    // Files that were joined end to end repeat the header.
    if (cells[layout.birth].trim() === header.columns[layout.birth]) {
      previous = undefined;
      return;
    }
    const name = layout.name < 0 ? stem : textOf(cells[layout.name]);
    if (name === '') throw faultAt(file, line, 'the name is empty');
    let entry = entries.get(name) ?? entries.get(name.normalize());
    if (!entry) {
      const constants = constantColumns.map((column) => detached(cells[column]));
      entry = { name: detached(name), constants, line, ...openEntry(file, layout, numbers, cells, line) };
      checkLimit(file.name, entries.set(entry.name.normalize(), entry).size, MAX_ITEMS, 'diagrams');
    }
    for (let i = 0; i < constantColumns.length; i++) {
      const cell = cells[constantColumns[i]];
      if (cell === entry.constants[i] || fold(cell) === fold(entry.constants[i])) continue;
      const column = header.columns[constantColumns[i]];
      throw faultAt(file, line, `the ${column} of ${quote(name)} differs from that on line ${entry.line}`);
    }
    const digits = cells[layout.dimension]?.trim().replace(/^H|^NA$/, '');
    const dimension = digits ? numbers.read(digits, line, 'the dimension', name) : null;
    if (entry !== previous && entry.collector.hasBarsIn(dimension)) scattered.add(name);
    previous = entry;
    const fault = addRow(entry, dimension, layout, numbers, cells, lines, line);
    if (fault) throw faultAt(file, lines.number, `${name}: ${fault}`);
  });
  numbers.checkMarks();
  if (scattered.size > 0) {
    warn(
      options,
      `${file.name}: ${someOf([...scattered])} comes up in several places; rows of one name form one diagram`,
    );
  }
  if (entries.size === 0 && layout.name < 0) return [{ name: stem, bars: new BarCollector().bars() }];
  return Array.from(entries.values(), ({ name, collector, filtration }) => ({
    name,
    bars: collector.bars(),
    ...(filtration && { filtration }),
  }));
}

function layoutOf(file: TextFile, { columns, delimiter }: Header, options: ParseOptions): Layout {
  const find = (name: string): number => findColumn(file.name, columns, name);
  const named = {
    name: options.splitBy === undefined ? find('name') : requireColumn(file.name, columns, options.splitBy),
    dimension: DIMENSION_COLUMNS.map(find).find((column) => column >= 0) ?? -1,
    birth: find('birth'),
    death: find('death'),
    cutOff: find('cut_off'),
    computed: find('computed_dimensions'),
    filtration: find('filtration'),
    version: find('format_version'),
  };
  const keys = columns.map((column) => /^filtration[ _.-]?([a-z].*)/i.exec(column)?.[1] ?? '');
  const settings = new Map([...keys.entries()].filter(([, key]) => key && named.filtration >= 0));
  const used = [...Object.values(named), ...settings.keys()];
  const ignored = columns.filter((column, index) => !HARMLESS_COLUMN.test(column) && !used.includes(index));
  if (ignored.length > 0 && (named.name < 0 || named.dimension < 0)) {
    const advice =
      named.name < 0
        ? 'all rows form one diagram, unless --split-by gives the column that names items'
        : 'if one holds the homology dimension, call it "dimension"';
    warn(options, `${file.name}: ignored the columns ${someOf(ignored)}; ${advice}`);
  }
  return { ...named, settings, delimiter };
}

/** What an item's first row says about the whole item. */
function openEntry(
  file: TextFile,
  layout: Layout,
  numbers: NumberReader,
  cells: readonly string[],
  line: number,
): Pick<Entry, 'collector' | 'filtration'> {
  if (layout.version >= 0 && numbers.read(cells[layout.version], line, 'format_version') > 1) {
    throw faultAt(file, line, 'a newer version of topokernel wrote this file; upgrade to read it');
  }
  const collector = new BarCollector();
  for (const word of cells[layout.computed]?.match(/\S+/g) ?? []) {
    const fault = collector.declare(numbers.read(word, line, 'a computed dimension'));
    if (fault) throw faultAt(file, line, fault);
  }
  const kind = cells[layout.filtration]?.trim();
  if (!kind) return { collector, filtration: undefined };
  const settings = [...layout.settings]
    .filter(([column]) => isFilled(cells[column]))
    .map(([column, key]): [string, string] => [key, textOf(cells[column])]);
  return { collector, filtration: readFiltration(`${file.name}, line ${line}`, kind, settings) };
}

function addRow(
  { name, collector }: Entry,
  dimension: number | null,
  layout: Layout,
  numbers: NumberReader,
  cells: readonly string[],
  lines: Lines,
  line: number,
): string | undefined {
  const birth = cells[layout.birth];
  const death = cells[layout.death];
  if (!isFilled(birth) && !isFilled(death)) return dimension === null ? undefined : collector.declare(dimension);
  const cutOff = layout.cutOff >= 0 && cells[layout.cutOff] !== '0' && toBoolean(cells[layout.cutOff]);
  if (cutOff === undefined) return `cut_off is ${quote(cells[layout.cutOff])}, not 0 or 1`;
  const add = (born: number, died: number): string | undefined => collector.add(dimension, born, died, cutOff);
  const fault = add(numbers.read(birth, line, 'the birth', name), numbers.read(death, line, 'the death', name));
  return fault ?? scanLikeRows(layout, numbers, cells, lines, add);
}

/** Adds the bars of the rows that follow, while they differ from this one only in a plain birth and death. */
function scanLikeRows(
  { delimiter, birth, death }: Layout,
  numbers: NumberReader,
  cells: readonly string[],
  lines: Lines,
  add: (birth: number, death: number) => string | undefined,
): string | undefined {
  if (death !== birth + 1 || cells.some((cell) => cell.includes(delimiter) || /["\n]/.test(cell))) return undefined;
  const before = [...cells.slice(0, birth), ''].join(delimiter);
  const after = ['', ...cells.slice(death + 1)].join(delimiter);
  while (lines.startScan() && lines.skip(before)) {
    const born = numbers.scan(lines);
    const died = lines.skipDelimiter(delimiter) ? numbers.scan(lines) : Number.NaN;
    if (Number.isNaN(born + died) || !lines.skip(after) || !lines.endScan()) break;
    const fault = add(born, died);
    if (fault) return fault;
  }
  return undefined;
}
