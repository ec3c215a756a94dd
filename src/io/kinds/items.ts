// From a table or an array, in whatever format, to the items that the options ask for.
import { InputError } from '../../core/errors.ts';
import { faultAt } from '../../core/faults.ts';
import type { DataFile } from '../file.ts';
import type { Item } from '../item.ts';
import { numbersKind, type ReadSettings } from '../options.ts';
import { counts } from '../table/header.ts';
import { blocksFromSheet } from '../table/number-rows.ts';
import { isWhole } from '../table/numbers.ts';
import type { RowSource } from '../table/rows.ts';
import { Sheet } from '../table/sheet.ts';
import { diagramFromBlock, RAW_HINT } from './bare-bars.ts';
import { BarCollector } from './bars.ts';
import { barColumnsOf, diagramsFromSheet } from './diagram-table.ts';
import { evenRows, type NumberBlock, unstack } from './number-block.ts';
import { samplesFromBlock } from './samples.ts';

export function itemsFromBlocks(file: DataFile, blocks: readonly NumberBlock[], settings: ReadSettings): Item[] {
  const kind = numbersKind(file.name, settings);
  if (kind !== 'diagrams') return blocks.flatMap((block) => samplesFromBlock(file, block, kind, settings));
  const parts = blocks.flatMap((block) => (block.shape.length === 3 ? unstack(block) : [block]));
  return parts.map((part) => diagramFromBlock(part, true));
}

export function itemsFromRows(source: RowSource, settings: ReadSettings): Item[] {
  const { file } = source;
  const kind = numbersKind(file.name, settings);
  const named = [...(settings.columns ?? []), settings.splitBy ?? []].flat().filter((name) => !isWhole(name));
  const sheet = new Sheet(source, { header: settings.header, expected: [['birth', 'death'], named] });
  // A table of bars says what it is, so it may be mixed with raw files, and stored options for those do not apply.
  const ownSettings = kind === 'diagrams' ? settings : settings.given;
  const barColumns = kind === 'diagrams' || !ownSettings.columns ? barColumnsOf(sheet, ownSettings.columns) : undefined;
  if (barColumns) return diagramsFromSheet(sheet, barColumns, ownSettings.splitBy);
  if (kind === 'diagrams') return bareDiagrams(sheet, settings);
  if (kind === 'series') refuseDecimalCommas(sheet, settings);
  const blocks = blocksFromSheet(sheet, kind, settings);
  const items = blocks.flatMap((block) => samplesFromBlock(file, block, kind, settings));
  // The shape of a matrix settles whether it has a header.
  if (!items.some((item) => 'lower' in item)) sheet.checkDoubt(kind === 'edges' ? 'slight' : undefined);
  return items;
}

/** One column with decimal commas, as spreadsheets save it in much of Europe, is also two of whole numbers. */
function refuseDecimalCommas(
  { file, sample, delimiter, headings, titles, width }: Sheet,
  settings: ReadSettings,
): void {
  if (headings || delimiter !== ',' || width !== 2 || settings.delimiter || settings.columns || settings.stack) return;
  if (sample.length < 2 || (settings.window && titles.length === 0)) return;
  if (!sample.every(({ cells }) => /^-?\d+(,\d+)?\s*$/.test(cells.join()))) return;
  const remedy = 'give --delimiter semicolon for decimal commas, or choose with --columns';
  throw faultAt(file, sample[0].line, `a series is one row or column, and these commas may part two; ${remedy}`);
}

function bareDiagrams(sheet: Sheet, settings: ReadSettings): Item[] {
  const { file, headings, sample, width } = sheet;
  const odd = headings?.find((name) => /^(x|pers(istence)?|life(time)?|length)$/i.test(name));
  if (odd && (odd.length > 1 || !settings.input)) {
    throw new InputError(
      `${file.name}: it has a column "${odd}", and none headed "death"; choose the birth and the death with --columns, or ${RAW_HINT}`,
    );
  }
  sheet.checkDoubt('slight');
  // Three bars in dimensions 0, 1 and 2 are likely from GUDHI, which parts cells by spaces.
  const least = sheet.delimiter === ' ' ? 5 : 3;
  if (!headings && width > 2 && width < 5 && sample.length >= least && counts(sheet.cellsOf(0))) {
    const columns = width === 3 ? '2,3 for an index, or 1,2,3 for dimensions' : '2,3,4';
    throw faultAt(
      file,
      sample[0].line,
      `the first column may be an index, since it counts the rows; give --columns ${columns}`,
    );
  }
  const blocks = blocksFromSheet(sheet, 'diagrams', settings);
  if (blocks.length > 0) return blocks.map((block) => diagramFromBlock(evenRows(block), false));
  // Hera and GUDHI write an empty diagram as an empty file, but an empty CSV file is a failed export.
  if (file.extension === 'csv')
    throw new InputError(`${file.name}: the file is empty; an empty diagram has the header birth,death`);
  file.warn('there are no bars, so it is read as an empty diagram');
  return [{ name: file.stem, bars: new BarCollector().bars() }];
}
