// One line that says what was read, so that a misreading shows at once.

import { formatScore, listOf } from '../core/text.ts';
import { channelKey, inChannelOrder, parseChannelKey } from '../diagram/channel.ts';
import type { Item } from './item.ts';
import { withCommas } from './limits.ts';
import { requireColumn } from './table/column-names.ts';
import type { Table } from './table/table.ts';

/** Such as `12 point clouds of 30 to 41 points in 2D, from columns x and y`. */
export function describeItems(items: readonly Item[]): string {
  const kinds = new Map<string, Item[]>();
  for (const item of items) {
    const noun = nounOf(item);
    if (!kinds.get(noun)?.push(item)) kinds.set(noun, [item]);
  }
  const parts = Array.from(kinds, ([noun, some]) => `${counted([some.length], noun)} of ${sizeOf(some)}`);
  const origins = [...new Set(items.flatMap(({ origin }) => origin ?? []))];
  const columns = [...new Set(origins.flatMap((origin) => origin.columns))];
  const skipped = [...new Set(origins.flatMap((origin) => [...origin.skipped]))];
  const sources = [
    columns.length > 0 && `column${columns.length > 1 ? 's' : ''} ${listOf(columns, 8)}`,
    origins.length > 1 && `${withCommas(origins.length)} files`,
  ].filter(Boolean);
  const from = sources.length > 0 ? `, from ${sources.join(' of ')}` : '';
  return `${parts.join(', and ') || 'nothing'}${from}${skipped.length > 0 ? `, passing over ${listOf(skipped, 6)}` : ''}`;
}

/** Such as `targets from -7.1 to -6.1, from column energy of t.csv, joined by name`. */
export function describeTargets(targets: number[] | string[], table: Table | undefined, target = ''): string {
  const [least, most] = [Math.min, Math.max].map((pick) =>
    (targets as number[]).reduce((a, b) => pick(a, b), Number(targets[0])),
  );
  const values =
    typeof targets[0] === 'string'
      ? `in ${new Set<unknown>(targets).size} classes`
      : `from ${formatScore(least)} to ${formatScore(most)}`;
  if (!table) return `targets ${values}, from the key ${target}`;
  const { source, columns, nameColumn } = table;
  const join = nameColumn < 0 ? 'in order' : `joined by column ${columns[nameColumn] || 1}`;
  return `targets ${values}, from column ${columns[requireColumn(source, columns, target)]} of ${source}, ${join}`;
}

function nounOf(item: Item): string {
  if ('bars' in item) return 'diagram';
  if (item.kind === 'points')
    return item.faces ? 'mesh' : item.cell ? 'periodic cell' : item.elements ? 'molecule' : 'point cloud';
  if (item.kind !== 'grid')
    return item.kind === 'edges' ? (item.unweighted ? 'graph' : 'edge list') : 'distance matrix';
  const { input, filtration, window } = item.origin?.reading ?? {};
  return item.shape.length === 1 || (input ? input === 'series' : window && filtration !== 'cubical')
    ? 'series'
    : 'image';
}

function sizeOf(items: readonly Item[]): string {
  const all = <Value>(measure: (item: never) => Value): Value[] => items.map(measure as (item: Item) => Value);
  const distinct = <Value>(lists: readonly Iterable<Value>[]): Value[] => {
    const values = new Set<Value>();
    for (const list of lists) for (const value of list) values.add(value);
    return [...values];
  };
  const [first] = items;
  type Like = typeof first;
  if ('bars' in first) {
    type Of = Extract<Like, { bars: unknown }>;
    const bars = all(({ bars }: Of) => bars.reduce((count, { points }) => count + points.length / 2, 0));
    const keys = distinct(all(({ bars }: Of) => bars.map(channelKey))).filter(Boolean);
    const names = keys.map(parseChannelKey).sort(inChannelOrder).map(channelKey);
    return `${counted(bars, 'bar')}${names.length > 0 ? ` in ${listOf(names, 6)}` : ''}`;
  }
  if (first.kind === 'points') {
    const sizes = all(({ coordinates, dimension }: typeof first) => coordinates.length / dimension);
    if (!first.elements)
      return `${counted(sizes, 'point')} in ${range(all(({ dimension }: typeof first) => dimension))}D`;
    return `${counted(sizes, 'atom')} (${listOf(distinct(all(({ elements = [] }: typeof first) => elements)), 10)})`;
  }
  if (first.kind !== 'grid')
    return counted(
      all(({ size }: typeof first) => size),
      'point',
    );
  const lengths = first.shape.map((_, axis) => all(({ shape }: typeof first) => shape[axis] ?? 1));
  if (nounOf(first) === 'image') return `${lengths.map(range).join(' × ')} values`;
  return `${counted(lengths[0], 'step')} in ${counted(lengths[1] ?? [1], 'channel')}`;
}

function range(values: readonly number[]): string {
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  return least === most ? withCommas(least) : `${withCommas(least)} to ${withCommas(most)}`;
}

function counted(values: readonly number[], noun: string): string {
  const count = range(values);
  return `${count} ${
    count === '1'
      ? noun
      : noun
          .replace(/(?<!s)$/, 's')
          .replace('ixs', 'ices')
          .replace('shs', 'shes')
  }`;
}
