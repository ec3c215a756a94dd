// Above dimension 1, memory depends on the shape of the data far more than on its size: a million edges in a plane
// need little, and in fifty dimensions more than any machine has. So a few edges are tried before the sweep begins.
import type { Workspace } from '../../core/workspace.ts';
import type { Edges } from './edges.ts';
import type { Links } from './links.ts';
import { LinkMatching } from './matching.ts';

const PROBES = 48;
/** With fewer edges, the sweep finds out as soon. */
export const LEAST_EDGES_TO_FORECAST = 2000;

/**
 * Refuses the sample if its matching trees alone would pass the memory limit. Trees are kept only while a class is
 * alive, so an edge counts only if it has critical simplices.
 */
export function forecastMemory(
  { ends }: Edges,
  order: Int32Array,
  links: Links,
  top: number,
  workspace: Workspace,
): void {
  const matching = new LinkMatching(links, top, workspace);
  const interval = Math.floor(order.length / PROBES);
  let bytes = 0;
  for (let start = 0; start + interval < order.length; start += interval) {
    addEdges(links, ends, order, start, start + interval);
    const edge = order[start + interval];
    matching.length = 0;
    matching.add(ends[2 * edge], ends[2 * edge + 1], top);
    if (matching.criticalCount > 0) bytes += interval * matching.length * Int32Array.BYTES_PER_ELEMENT;
    workspace.require(bytes);
  }
}

function addEdges(links: Links, ends: Int32Array, order: Int32Array, start: number, end: number): void {
  for (let rank = start; rank < end; rank++) links.add(ends[2 * order[rank]], ends[2 * order[rank] + 1]);
}
