// Persistence of connected components. Run backwards on the dual graph, it gives the top dimension.

import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import { type BarSink, Pairs } from './pairs.ts';
import { type Direction, type FilteredGraph, type Forest, UnionFind } from './union-find.ts';

/** What may be known already. Links that are `joined` are left out. */
type Start = Partial<Pick<Forest, 'joined' | 'leads'> & { order: Int32Array }>;

/** Sends the finite bars to `bars`, and returns `joined`, with a 1 for each link that made a join. */
export function mergeComponents(
  graph: FilteredGraph,
  direction: Direction,
  bars: BarSink | undefined,
  workspace: Workspace,
  start: Start = {},
): Uint8Array {
  const nodes = graph.nodeValues.length;
  const links = graph.linkValues.length;
  const {
    leads = workspace.ints(nodes),
    joined = workspace.bytes(links),
    order = sortedOrder(graph.linkValues, workspace),
  } = start;
  const pairs = new Pairs(Math.min(nodes, links), bars, workspace);
  // With no node shared, no link is put off.
  const forest = { leads, marks: workspace.bytes(nodes), joined, putOff: order };
  new UnionFind(graph, direction, forest, pairs).join(order, workspace);
  pairs.send();
  return joined;
}
