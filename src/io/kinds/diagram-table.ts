// Diagrams as a table with a header: ours, R's and any other with `birth` and `death` columns.

import { InputError } from '../../core/errors.ts';
import { faultAt, quote, someOf } from '../../core/faults.ts';
import { fold, foldHeading } from '../../core/suggest.ts';
import { BAR_COLUMNS, SIMPLEX_COLUMNS } from '../../diagram/columns.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import { detached } from '../file.ts';
import { VERSION } from '../formats/diagram-json.ts';
import { checkLimit, MAX_ITEMS } from '../limits.ts';
import { findColumn } from '../table/column-names.ts';
import { textOf } from '../table/csv.ts';
import { warnOfTwins } from '../table/number-rows.ts';
import { isWhole, NumberReader, toNumber } from '../table/numbers.ts';
import { isFilled } from '../table/rows.ts';
import type { Sheet } from '../table/sheet.ts';
import { BarCollector, type CollectedChannel, columnValue, joinChannels } from './bars.ts';
import { readFiltration } from './stored-filtration.ts';

/** A column that the table lacks is -1. */
interface BarPlaces {
  readonly dimension: number;
  readonly birth: number;
  readonly death: number;
}

/** The rows of one item that have one name of channel. */
interface OpenDiagram extends CollectedChannel {
  readonly name: string;
  readonly line: number;
  /** The cells that must be the same in all of its rows. */
  readonly constants: readonly string[];
}

const DIMENSION_HEADING =
  /^(h|hom|homology|homological)?(dim|dimension|deg|degree)$|^(hom|homology)(group|order)?$|^[hq]$/;
const DERIVED_HEADING = /^(|field|persistence|lifetime|length)$/i;

/** The columns that are `chosen`, or else those headed birth and death. Undefined if there are none. */
export function barColumnsOf(sheet: Sheet, chosen: readonly string[] | undefined): BarPlaces | undefined {
  const headings = sheet.headings?.map(foldHeading) ?? [];
  const find = (pattern: RegExp): number => headings.findIndex((heading) => pattern.test(heading));
  const named = (name: string, others: RegExp): number => {
    const column = findColumn(sheet.file.name, sheet.headings ?? [], name);
    return column < 0 ? find(others) : column;
  };
  const dimension = named('dimension', DIMENSION_HEADING);
  if (chosen) {
    if (chosen.length < 2 || chosen.length > 3) {
      throw new InputError('for diagrams, --columns gives the birth and the death, with any dimension before them');
    }
    const [death, birth, given = dimension] = chosen.map((name) => sheet.column(name)).reverse();
    sheet.checkDoubt('slight');
    sheet.file.notes.columns = [...chosen];
    return { dimension: given, birth, death };
  }
  const [birth, death] = ['birth', 'death'].map((name) => named(name, new RegExp(`^${name}(s|times?|value|radius)$`)));
  return birth < 0 || death < 0 ? undefined : { dimension, birth, death };
}

export function diagramsFromSheet(sheet: Sheet, bars: BarPlaces, splitBy: string | undefined): Diagram[] {
  const { file, headings = [] } = sheet;
  const find = (heading: string): number => findColumn(file.name, headings, heading);
  const names = splitBy === undefined ? find('name') : sheet.column(splitBy);
  const [computed, kind, version] = ['computed_dimensions', 'filtration', 'format_version'].map(find);
  const channels = find('channel') === names ? -1 : find('channel');
  const further = BAR_COLUMNS.map(({ heading }) => find(heading));
  const values = further.map(() => 0);
  const keys = headings.map((heading) => /^filtration[ _.-]?([a-z].*)/i.exec(heading)?.[1] ?? '');
  const settings = [...keys.keys()].filter((column) => keys[column] && kind >= 0);
  const constants = [version, computed, kind, ...settings].filter((column) => column >= 0);
  reportOtherColumns(sheet, [names, channels, ...further, ...Object.values(bars), ...constants], names, bars.dimension);
  const sign = isSuperlevel(sheet, bars) ? -1 : 1;
  if (sign < 0) file.warn("births lie above deaths, as in R's superlevel diagrams, so the bars are negated");
  const numbers = new NumberReader(file.name, sheet.delimiter);

  /** What an item's first row says about the whole item, or its whole channel. */
  const open = (name: string, channel: string | undefined, cells: readonly string[], line: number): OpenDiagram => {
    if (version >= 0 && numbers.read(cells[version], line, 'format_version') > VERSION) {
      throw faultAt(file, line, 'a newer version of topokernel wrote this file; upgrade to read it');
    }
    const collector = new BarCollector();
    for (const word of cells[computed]?.match(/\S+/g) ?? []) {
      const fault = collector.declare(numbers.read(word, line, 'a computed dimension'));
      if (fault) throw faultAt(file, line, fault);
    }
    const given = settings.filter((i) => isFilled(cells[i])).map((i): [string, string] => [keys[i], textOf(cells[i])]);
    const filtration = cells[kind]?.trim()
      ? readFiltration(`${file.name}, line ${line}`, cells[kind], given)
      : undefined;
    return {
      name: detached(name),
      channel: channel && detached(channel),
      collector,
      line,
      filtration,
      constants: constants.map((i) => detached(cells[i])),
    };
  };

  const diagrams = new Map<string, Map<string | undefined, OpenDiagram>>();
  const scattered = new Set<string>();
  let previous: OpenDiagram | undefined;
  sheet.forEachRow({ names }, ({ cells, line, length }) => {
    if (length <= Math.max(bars.birth, bars.death)) {
      throw faultAt(file, line, `there are ${length} cells, but the table has ${sheet.width} columns`);
    }
    while (cells.length < sheet.width) cells.push('');
    const [birth, death] = [cells[bars.birth], cells[bars.death]];
    // Files that were joined end to end repeat the header.
    if (birth.trim() === headings[bars.birth]) {
      previous = undefined;
      return;
    }
    const name = names < 0 ? file.stem : textOf(cells[names]);
    if (name === '') throw faultAt(file, line, 'the name is empty');
    const channel = (channels >= 0 && textOf(cells[channels]).trim()) || undefined;
    let diagram =
      name === previous?.name && channel === previous.channel ? previous : diagrams.get(name.normalize())?.get(channel);
    if (!diagram) {
      diagram = open(name, channel, cells, line);
      const key = diagram.name.normalize();
      diagrams.set(key, (diagrams.get(key) ?? new Map()).set(diagram.channel, diagram));
      checkLimit(file.name, diagrams.size, MAX_ITEMS, 'diagrams');
    }
    for (let i = 0; i < constants.length; i++) {
      const cell = cells[constants[i]];
      if (cell === diagram.constants[i] || fold(cell) === fold(diagram.constants[i])) continue;
      throw faultAt(
        file,
        line,
        `the ${headings[constants[i]]} of ${quote(name)} differs from that on line ${diagram.line}`,
      );
    }
    const cell = bars.dimension < 0 ? '' : cells[bars.dimension];
    const digits = cell.length === 1 ? cell.trim() : cell.trim().replace(/^H_?|^NA$/i, '');
    const dimension = digits ? numbers.read(digits, line, 'the dimension', name) : null;
    const { collector } = diagram;
    if (diagram.name !== previous?.name && collector.hasBarsIn(dimension)) scattered.add(name);
    previous = diagram;
    for (let c = 0; c < further.length; c++) {
      const text = further[c] < 0 ? '0' : cells[further[c]];
      const value = text === '0' ? 0 : columnValue(BAR_COLUMNS[c], text);
      if (value === undefined) {
        const { heading, greatest } = BAR_COLUMNS[c];
        throw faultAt(
          file,
          line,
          `${name}: ${heading} is ${quote(text)}, not 0 ${greatest > 1 ? 'to' : 'or'} ${greatest}`,
        );
      }
      values[c] = value;
    }
    const read = (text: string, what: string): number => sign * numbers.read(text, line, what, name) + 0;
    const fault =
      isFilled(birth) || isFilled(death)
        ? collector.add(dimension, read(birth, 'the birth'), read(death, 'the death'), values)
        : dimension !== null && collector.declare(dimension);
    if (fault) throw faultAt(file, line, `${name}: ${fault}`);
  });
  numbers.checkMarks();
  if (scattered.size > 0)
    file.warn(`${someOf([...scattered])} comes up in several places; rows of one name form one diagram`);
  warnOfTwins(file, diagrams.keys());
  if (diagrams.size === 0 && names < 0) return [{ name: file.stem, bars: new BarCollector().bars() }];
  return Array.from(diagrams.values(), (byChannel) => {
    const parts = [...byChannel.values()];
    return joinChannels(`${file.name}: ${parts[0].name}`, parts[0].name, parts);
  });
}

/** R's TDA heads the lower end of a superlevel bar `Death`, and puts it first. */
function isSuperlevel(sheet: Sheet, { birth, death }: BarPlaces): boolean {
  const lengths = sheet.sample.map(({ cells }) => toNumber(cells[death] ?? '') - toNumber(cells[birth] ?? ''));
  return death < birth && lengths.some((length) => length < 0) && !lengths.some((length) => length > 0);
}

/** A column that is left out may be the one that tells items or dimensions apart. */
function reportOtherColumns(sheet: Sheet, used: readonly number[], names: number, dimension: number): void {
  for (const [column, heading] of sheet.headings?.entries() ?? []) {
    if (used.includes(column) || sheet.typeOf(column) === 'empty') continue;
    sheet.noteSkipped(column);
    const cells = sheet.cellsOf(column);
    const mayBeDimension = dimension < 0 && cells.every((cell) => /^H?[0-3](\.0)?$/.test(cell));
    const mayBeName = names < 0 && (sheet.typeOf(column) !== 'numbers' || cells.every(isWhole));
    const isDerived = DERIVED_HEADING.test(heading) || SIMPLEX_COLUMNS.some((known) => known.heading === heading);
    if (isDerived || !(mayBeDimension || mayBeName)) continue;
    const remedies = [
      mayBeDimension && 'if it holds the homology dimension, call it "dimension"',
      mayBeName && `if it names items, give --split-by ${sheet.flagFor(column)}`,
    ];
    sheet.file.warn(`the column ${quote(heading)} is ignored; ${remedies.filter(Boolean).join('; ')}`);
  }
}
