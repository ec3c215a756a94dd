// Diagrams from JSON: our versioned format, and the plain lists that Python's packages give.

import { InputError } from '../../core/errors.ts';
import { BAR_COLUMNS, type ColumnDefinition } from '../../diagram/columns.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import { EXTENDED_KINDS, type Filtration } from '../../diagram/filtration.ts';
import type { DataFile } from '../file.ts';
import { isRecord, isStoredDiagrams, numberOf, VERSION } from '../formats/diagram-json.ts';
import { numberedName } from '../item.ts';
import { BarCollector, type CollectedChannel, columnValue, dimensionsOfKeys, joinChannels } from './bars.ts';
import { readFiltration } from './stored-filtration.ts';

export function diagramsFromJson(file: DataFile, json: unknown): Diagram[] {
  const { name: fileName, stem } = file;
  if (isStoredDiagrams(json)) {
    if (typeof json.version === 'number' && json.version > VERSION) {
      throw new InputError(`${fileName}: a newer version of topokernel wrote this file; upgrade to read it`);
    }
    const diagrams = listOf(json.diagrams, fileName, 'diagrams');
    return diagrams.map((diagram, i) => readDiagram(file, numberedName(stem, i, diagrams.length), diagram));
  }
  if (isRecord(json)) {
    if (typeof json.format === 'string')
      throw new InputError(`${fileName}: this is a ${json.format} file, not diagrams`);
    if ('dgms' in json || 'bars' in json || dimensionsOfKeys(file, Object.keys(json)))
      return [readDiagram(file, stem, json)];
    return Object.entries(json).map(([name, diagram]) => readDiagram(file, name, diagram));
  }
  const list = listOf(json, fileName, 'diagrams');
  if (
    (extendedLists(list) && list.flat().length > 0) ||
    (Array.isArray(list[0]) && list[0].length > 0 && !Array.isArray(list[0][0]))
  ) {
    return [readDiagram(file, stem, list)];
  }
  return list.map((diagram, i) => readDiagram(file, numberedName(stem, i, list.length), diagram));
}

/**
 * GUDHI's `extended_persistence()`: four lists of [dimension, [birth, death]], all finite, of which the second and
 * fourth run downwards. Those are turned round. Its `persistence()` always has an infinite bar.
 */
function extendedLists(value: unknown): object[] | undefined {
  if (!Array.isArray(value) || value.length !== EXTENDED_KINDS.length) return undefined;
  const fits = (bar: unknown, kind: number): boolean => {
    const ends: unknown = Array.isArray(bar) && bar[1];
    return (
      Array.isArray(ends) &&
      ends.length === 2 &&
      ends.every(Number.isFinite) &&
      (kind % 2 ? ends[0] >= ends[1] : ends[0] <= ends[1])
    );
  };
  const isExtended = value.every((bars, kind) => Array.isArray(bars) && bars.every((bar) => fits(bar, kind)));
  if (!isExtended) return undefined;
  return (value as [number, number[]][][]).map((bars, kind) => ({
    channel: EXTENDED_KINDS[kind],
    dimension: kind % 2,
    points: bars.map(([dimension, ends]) => [dimension, ends.toSorted((a, b) => a - b)]),
  }));
}

function listOf(value: unknown, place: string, things: string): unknown[] {
  if (Array.isArray(value)) return value;
  throw new InputError(`${place}: expected a list of ${things}`);
}

function readDiagram(file: DataFile, defaultName: string, value: unknown): Diagram {
  const record: Record<string, unknown> = isRecord(value)
    ? value
    : { bars: extendedLists(value) ?? [{ points: value }] };
  const name = typeof record.name === 'string' ? record.name : defaultName;
  const place = `${file.name}: ${name}`;
  const keyed = 'bars' in record ? undefined : dimensionsOfKeys(file, Object.keys(record));
  // Ripser.py lists one diagram for each homology dimension under `dgms`.
  const lists = Array.isArray(record.dgms)
    ? record.dgms.map((points, dimension) => ({ dimension, points }))
    : ((keyed && Object.values(record).map((points, i) => ({ dimension: keyed[i], points }))) ??
      listOf(record.bars, place, 'bars'));
  const common = record.filtration ? filtrationOf(place, record.filtration) : undefined;
  const channels = new Map<unknown, CollectedChannel>();
  for (const entry of lists.length > 0 ? lists : [{ points: [] }]) {
    const list: Record<string, unknown> = isRecord(entry) ? entry : {};
    const channel = (list.channel ?? undefined) as string | undefined;
    const filtration = list.filtration ? filtrationOf(place, list.filtration) : common;
    const open = channels.get(channel) ?? { channel, filtration, collector: new BarCollector() };
    if (JSON.stringify(open.filtration) !== JSON.stringify(filtration)) {
      throw new InputError(`${place}: lists with different filtrations need different channels`);
    }
    channels.set(channel, open);
    addList(place, open.collector, list);
  }
  return joinChannels(place, name, [...channels.values()]);
}

function addList(place: string, collector: BarCollector, list: Record<string, unknown>): void {
  const dimension = list.dimension === undefined || list.dimension === null ? null : numberOf(list.dimension);
  const fault = dimension === null ? undefined : collector.declare(dimension);
  if (fault) throw new InputError(`${place}: ${fault}`);
  const hasColumns = BAR_COLUMNS.some(({ name }) => Array.isArray(list[name]));
  for (const [index, bar] of listOf(list.points, place, '[birth, death] pairs').entries()) {
    const valueIn = (column: ColumnDefinition): number =>
      columnValue(column, String((list[column.name] as unknown[] | undefined)?.[index])) ?? 0;
    const barFault = addBar(collector, dimension, bar, hasColumns ? BAR_COLUMNS.map(valueIn) : undefined);
    if (barFault) throw new InputError(`${place}, bar ${index + 1}: ${barFault}`);
  }
}

function filtrationOf(place: string, stored: unknown): Filtration {
  const { kind, ...settings } = isRecord(stored) ? stored : { kind: stored };
  const text = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));
  return readFiltration(
    place,
    text(kind),
    Object.entries(settings).map(([key, value]) => [key, text(value)]),
  );
}

function addBar(
  collector: BarCollector,
  dimension: number | null,
  bar: unknown,
  values?: number[],
): string | undefined {
  if (!Array.isArray(bar) || bar.length !== 2 || Array.isArray(bar[0])) return 'this is not a [birth, death] pair';
  // GUDHI's persistence() gives [dimension, [birth, death]].
  if (Array.isArray(bar[1])) return addBar(collector, numberOf(bar[0]), bar[1], values);
  if (bar[1] === null) return 'the death is null, which may stand for NaN or infinity; write "inf" for infinity';
  return collector.add(dimension, numberOf(bar[0]), numberOf(bar[1]), values);
}
