// Vertices are counted from 1 through all the graphs, and line i of each other file is about vertex or graph i.
import { InputError } from '../../core/errors.ts';
import { faultAt, quote } from '../../core/faults.ts';
import { type DataFile, Lines } from '../file.ts';
import type { Item } from '../item.ts';
import { checkLimit, MAX_ITEMS } from '../limits.ts';
import { NumberList } from '../table/number-list.ts';
import { toNumber } from '../table/numbers.ts';

export function readGraphs(
  file: DataFile,
  parts: ReadonlyMap<string, DataFile>,
  vertexColumn: string | undefined,
): Item[] {
  const setName = file.stem.slice(0, -'_A'.length);
  const indicator = parts.get('graph_indicator') as DataFile;
  const sizes: number[] = [];
  const graphList = new NumberList(indicator.name);
  const placeList = new NumberList(indicator.name);
  for (const [cells, line] of rowsOf(indicator)) {
    const graph = Number(cells[0]) - 1;
    if (!Number.isInteger(graph) || graph < 0)
      throw faultAt(indicator, line, `expected a graph's number from 1, but found ${quote(cells[0])}`);
    checkLimit(indicator.name, graph + 1, MAX_ITEMS, 'graphs');
    sizes[graph] ??= 0;
    graphList.push(graph);
    placeList.push(sizes[graph]++);
  }
  const [graphOf, placeOf] = [graphList.view(), placeList.view()];
  const missing = sizes.findIndex((size) => !size);
  if (missing >= 0) throw new InputError(`${indicator.name}: graph ${missing + 1} has no vertices`);
  const ends = sizes.map((): number[] => []);
  for (const [cells, line] of rowsOf(file)) {
    const [a, b] = [Number(cells[0]) - 1, Number(cells[1]) - 1];
    if (graphOf[a] === undefined || graphOf[a] !== graphOf[b] || cells.length !== 2) {
      throw faultAt(
        file,
        line,
        `expected two vertices of one graph, from 1 to ${graphOf.length}, but found ${quote(cells.join(', '))}`,
      );
    }
    if (a !== b) ends[graphOf[a]].push(placeOf[a], placeOf[b]);
    else file.notes.skipped.add('loops');
  }

  const used = new Set(['A', 'graph_indicator']);
  const tableOf = (part: string, count: number, things: string): string[][] | undefined => {
    const table = parts.get(part);
    used.add(part);
    const rows = table && Array.from(rowsOf(table), ([cells]) => cells);
    if (table && rows?.length !== count)
      throw new InputError(`${table.name} has ${rows?.length} lines, but there are ${count} ${things}`);
    return rows;
  };
  const labels = tableOf('graph_labels', sizes.length, 'graphs');
  const attributes = tableOf('graph_attributes', sizes.length, 'graphs');
  const values = vertexColumn === undefined ? undefined : sizes.map((size) => new Float64Array(size));
  if (values) {
    const [part, column] =
      vertexColumn === 'label' ? ['node_labels', 0] : ['node_attributes', Number(vertexColumn) - 1];
    const rows = tableOf(part, graphOf.length, 'vertices');
    for (const [vertex, graph] of graphOf.entries()) {
      const value = toNumber(rows?.[vertex][column] ?? '');
      if (!Number.isFinite(value)) {
        throw new InputError(
          `${setName}_${part}.txt has no number in column ${vertexColumn} for vertex ${vertex + 1}; --vertex-column is label, or an attribute's number from 1`,
        );
      }
      values[graph][placeOf[vertex]] = value;
    }
  }
  for (const part of parts.keys()) if (!used.has(part)) file.notes.skipped.add(part.replace('_', ' '));
  return sizes.map((size, graph) => ({
    kind: 'edges',
    name: `${setName}-${graph + 1}`,
    size,
    ends: Int32Array.from(ends[graph]),
    lengths: new Float64Array(ends[graph].length / 2).fill(1),
    unweighted: true,
    ...(values && { vertexValues: values[graph] }),
    properties: Object.fromEntries([...named('label', labels?.[graph]), ...named('attribute', attributes?.[graph])]),
    classKeys: named('label', labels?.[graph]).map(([key]) => key),
  }));
}

function* rowsOf(file: DataFile): Generator<[string[], number]> {
  const lines = new Lines(file);
  for (let line = lines.nextFilled(); line !== undefined; line = lines.nextFilled())
    yield [line.split(/[\s,]+/), lines.number];
}

function named(key: string, cells: readonly string[] = []): [string, string][] {
  return cells.map((cell, i) => [cells.length > 1 ? `${key}${i + 1}` : key, cell]);
}
