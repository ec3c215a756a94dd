// Diagrams as a table with a header: ours, R's and any other with `birth` and `death` columns.

import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/faults.ts';
import { foldHeading } from '../../core/suggest.ts';
import { BAR_COLUMNS, SIMPLEX_COLUMNS } from '../../diagram/columns.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import { findColumn } from '../table/column-names.ts';
import { isWhole, toNumber } from '../table/numbers.ts';
import type { Sheet } from '../table/sheet.ts';
import { type BarPlaces, BarRows } from './bar-rows.ts';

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
  const settings = headings.flatMap((heading, column) => {
    const key = /^filtration[ _.-]?([a-z].*)/i.exec(heading)?.[1];
    return key && kind >= 0 ? [{ key, column }] : [];
  });
  const constants = [version, computed, kind, ...settings.map(({ column }) => column)].filter((column) => column >= 0);
  reportOtherColumns(sheet, [names, channels, ...further, ...Object.values(bars), ...constants], names, bars.dimension);
  const sign = isSuperlevel(sheet, bars) ? -1 : 1;
  if (sign < 0) file.warn("births lie above deaths, as in R's superlevel diagrams, so the bars are negated");
  const rows = new BarRows(sheet, {
    ...bars,
    names,
    channels,
    computed,
    kind,
    version,
    further,
    settings,
    constants,
    sign,
  });
  sheet.forEachRow({ names }, (cells) => rows.add(cells));
  return rows.diagrams();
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
