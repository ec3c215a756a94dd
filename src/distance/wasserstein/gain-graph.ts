// The pairs of nodes that cost less to match than to send to the diagonal. No other pair is in an optimal matching,
// or can break the duals' feasibility. In every order and ground norm the two bars of such a pair overlap, so a sweep
// by birth finds them all.
import type { Cost } from '../layer/cost.ts';
import { NODES, type Pairing, type Side } from './pairing.ts';

export const MAX_GRAPH_NODES: number = 2 ** 13;
/** Each edge is listed from both ends. */
const MAX_LISTED = 2 ** 18;
/** The sweep drops the bars that have ended once for this many nodes. */
const TIDY_EVERY = 8;

/** The graph of the loaded pairing. Node k's edges are `starts[k]` up to `ends[k]`. */
export const GRAPH = {
  starts: new Int32Array(MAX_GRAPH_NODES),
  ends: new Int32Array(MAX_GRAPH_NODES),
  nodes: new Int32Array(MAX_LISTED + MAX_GRAPH_NODES),
  costs: new Float64Array(MAX_LISTED + MAX_GRAPH_NODES),
};

/** One side's nodes in order of birth, ended by a birth at Infinity. */
const SWEPT = {
  nodes: new Int32Array(MAX_GRAPH_NODES + 1),
  births: new Float64Array(MAX_GRAPH_NODES + 1),
  deaths: new Float64Array(MAX_GRAPH_NODES + 1),
  diagonals: new Float64Array(MAX_GRAPH_NODES + 1),
};

/** Fills GRAPH and returns the mean number of edges at a node, or Infinity if the pairing is too large for it. */
export function buildGainGraph({ rows, columns, cost }: Pairing): number {
  if (columns.end > MAX_GRAPH_NODES) return Infinity;
  const edges = sweep(cost, rows, columns, 0);
  return 2 * edges > MAX_LISTED ? Infinity : sweep(cost, columns, rows, edges) / columns.end;
}

/** Lists the edges of one side's nodes from place `listed` on, and returns where they end. */
function sweep(cost: Cost, own: Side, other: Side, listed: number): number {
  const { nodes: swept, births, deaths, diagonals } = SWEPT;
  const { starts, ends, nodes, costs } = GRAPH;
  const { byBirth, sites } = own.layer;
  const limit = listed + MAX_LISTED / 2;
  lineUp(other);
  let edge = listed | 0;
  for (let turn = 0, first = 0; turn < sites && edge <= limit; turn++) {
    const node = own.first + byBirth[turn];
    const birth = NODES.births[node];
    const death = NODES.deaths[node];
    const diagonal = NODES.diagonals[node];
    if (turn % TIDY_EVERY === 0) first = dropEnded(first, birth);
    starts[node] = edge;
    // To spare a branch, every pair is written, and kept only if it gains.
    for (let i = first; births[i] < death; i = (i + 1) | 0) {
      const value = cost.of(births[i] - birth, deaths[i] - death);
      nodes[edge] = swept[i];
      costs[edge] = value;
      edge = (edge + Number(value - diagonals[i] < diagonal)) | 0;
    }
    ends[node] = edge;
  }
  return edge;
}

function lineUp({ layer: { byBirth, sites }, first }: Side): void {
  const { nodes, births, deaths, diagonals } = SWEPT;
  for (let i = 0; i < sites; i++) {
    const node = first + byBirth[i];
    nodes[i] = node;
    births[i] = NODES.births[node];
    deaths[i] = NODES.deaths[node];
    diagonals[i] = NODES.diagonals[node];
  }
  births[sites] = Infinity;
}

/** Closes up the bars from `first` on that outlive `time`, and returns where they now start. */
function dropEnded(first: number, time: number): number {
  const { nodes, births, deaths, diagonals } = SWEPT;
  let start = first | 0;
  while (births[start] < time) start++;
  for (let i = start - 1; i >= first; i--) {
    const death = deaths[i];
    nodes[start - 1] = nodes[i];
    births[start - 1] = births[i];
    deaths[start - 1] = death;
    diagonals[start - 1] = diagonals[i];
    start = (start - Number(death > time)) | 0;
  }
  return start;
}
