// The pairs of sites that cost less to match than to send to the diagonal. No other pair is in an optimal matching,
// or can break the duals' feasibility. In every order and ground norm the two bars of such a pair overlap, so a sweep
// by birth finds them all.
import type { Cost } from '../layer/cost.ts';
import type { Pairing, Side } from './pairing.ts';

/** The most sites on the two sides together. */
export const MAX_GRAPH_SITES = 2 ** 13;
const MAX_EDGES = 2 ** 17;

/**
 * The graph of one pairing at a time. Its nodes are the rows' sites and then the columns'. Node k's edges are
 * `starts[k]` up to `starts[k + 1]`, and each leads to a site of the other side. V8 compiles the addresses of a module's
 * constants into the inner loops, and pages that are never touched take no memory.
 */
export const GRAPH = {
  starts: new Int32Array(MAX_GRAPH_SITES + 2),
  sites: new Int32Array(2 * MAX_EDGES),
  costs: new Float64Array(2 * MAX_EDGES),
};

/** Each side's sites in order of birth, ended by a birth at Infinity. */
const SWEPT = {
  nodes: new Int32Array(MAX_GRAPH_SITES + 2),
  births: new Float64Array(MAX_GRAPH_SITES + 2),
  deaths: new Float64Array(MAX_GRAPH_SITES + 2),
  diagonal: new Float64Array(MAX_GRAPH_SITES + 2),
};

/** The edges as they are found, each under the bar that is born first. */
const FOUND = {
  ends: new Int32Array(MAX_GRAPH_SITES + 2),
  nodes: new Int32Array(MAX_EDGES + MAX_GRAPH_SITES),
  costs: new Float64Array(MAX_EDGES + MAX_GRAPH_SITES),
};

/** Fills GRAPH, unless the pairing has too many sites or edges for it. */
export function buildGainGraph({ rows, columns, cost }: Pairing): boolean {
  const rowCount = rows.layer.sites;
  const nodeCount = rowCount + columns.layer.sites;
  if (nodeCount > MAX_GRAPH_SITES) return false;
  lineUp(rows, 0, 0);
  lineUp(columns, rowCount + 1, rowCount);
  // A loop is quicker than a call to `fill` for the smallest pairs.
  for (let i = 0; i < nodeCount + 2; i++) GRAPH.starts[i] = 0;
  const edges = sweep(cost, rowCount + 1, 0, sweep(cost, 0, rowCount + 1, 0));
  if (edges > MAX_EDGES) return false;
  group(rowCount, nodeCount);
  return true;
}

/** The mean number of edges at a site, in the graph just built for this pairing. */
export function meanDegree({ rows, columns }: Pairing): number {
  const nodeCount = rows.layer.sites + columns.layer.sites;
  return GRAPH.starts[nodeCount] / nodeCount;
}

function lineUp({ layer, diagonal: costs }: Side, first: number, firstNode: number): void {
  const { nodes, births, deaths, diagonal } = SWEPT;
  const { byBirth, sites } = layer;
  for (let i = 0; i < sites; i++) {
    const site = byBirth[i];
    nodes[first + i] = firstNode + site;
    births[first + i] = layer.births[site];
    deaths[first + i] = layer.deaths[site];
    diagonal[first + i] = costs[site];
  }
  births[first + sites] = Infinity;
}

/** Tries each bar of one side with those of the other that are born in its life. Counts node k's edges at k + 2. */
function sweep(cost: Cost, own: number, other: number, edgesBefore: number): number {
  const { nodes, births, deaths, diagonal } = SWEPT;
  const { ends, nodes: foundNodes, costs } = FOUND;
  const { starts } = GRAPH;
  // Of two bars born together, the row counts as the first.
  const skipsTies = own > other;
  let edges = edgesBefore;
  for (let at = own, first = other; births[at] < Infinity && edges <= MAX_EDGES; at++) {
    const birth = births[at];
    const death = deaths[at];
    const limit = diagonal[at];
    const before = edges;
    while (births[first] < birth || (skipsTies && births[first] === birth)) first++;
    for (let i = first; births[i] < death; i = (i + 1) | 0) {
      const value = cost.of(births[i] - birth, deaths[i] - death);
      const gains = Number(value - diagonal[i] < limit);
      const node = nodes[i];
      foundNodes[edges] = node;
      costs[edges] = value;
      starts[(node + 2) | 0] += gains;
      edges = (edges + gains) | 0;
    }
    starts[nodes[at] + 2] += edges - before;
    ends[at] = edges;
  }
  return edges;
}

/** Lists each edge under both its nodes. */
function group(rowCount: number, nodeCount: number): void {
  const { starts, sites, costs } = GRAPH;
  const { ends, nodes: foundNodes, costs: foundCosts } = FOUND;
  const { nodes } = SWEPT;
  for (let node = 2; node <= nodeCount; node++) starts[node] += starts[node - 1];
  for (let at = 0, edge = 0; at <= nodeCount; at++) {
    if (at === rowCount) continue;
    const node = nodes[at];
    const site = at < rowCount ? node : node - rowCount;
    const otherFirst = at < rowCount ? rowCount : 0;
    let own = starts[node + 1];
    for (const end = ends[at]; edge < end; edge++) {
      const other = foundNodes[edge];
      const value = foundCosts[edge];
      const place = starts[(other + 1) | 0]++;
      sites[place] = site;
      costs[place] = value;
      sites[own] = other - otherFirst;
      costs[own] = value;
      own = (own + 1) | 0;
    }
    starts[node + 1] = own;
  }
}
