import type { Layer } from '../layer/layer.ts';
import { costLowerBound } from '../layer/lower-bound.ts';
import { DenseSolver } from './dense.ts';
import { guessDuals } from './dual-guess.ts';
import { buildGainGraph } from './gain-graph.ts';
import { GraphSolver } from './graph.ts';
import { matchFreeBars } from './matching.ts';
import { DIAGONAL, NODES, type Pairing } from './pairing.ts';
import { SiteTree } from './site-tree.ts';
import { SparseSolver } from './sparse.ts';

/** Pairs whose smaller layer has more sites than this start from the solution of their coarse versions. */
const COARSEN_ABOVE = 200;
/** With fewer edges at a site, paths are short from any start, and stopping early saves nothing. */
const GUESS_ABOVE_DEGREE = 8;
/** In a large pair, paths that differ by this share of a bar's cost count as ties, or rounding would send searches everywhere. */
const TIES = 1e-13;
/** The mean number of sites that one site may be matched to, in the gain graph. */
const MOST_MATES = 64;

/** Finds an optimal matching and its duals, up to rounding. */
export class TransportSolver {
  /** Whether the last call left its pairing's gain graph built. */
  hasGraph = false;
  readonly #graph: GraphSolver = new GraphSolver();
  readonly #sparse: SparseSolver = new SparseSolver();
  readonly #dense: DenseSolver = new DenseSolver();
  readonly #tree: SiteTree = new SiteTree();

  /** Solves a pairing that has just been loaded. It may stop within `gapShare` of the optimum. */
  solve(pairing: Pairing, gapShare: number): void {
    const { rows, columns, cost } = pairing;
    const coarsens = Math.min(rows.layer.sites, columns.layer.sites) > COARSEN_ABOVE;
    if (coarsens) this.#takeCoarseDuals(pairing);
    const degree = isLopsided(rows.layer, columns.layer) ? Infinity : buildGainGraph(pairing);
    this.hasGraph = degree < Infinity;
    // A capped pairing is a second try, which needs small duals and no slack.
    const isFirstTry = pairing.cap === Infinity;
    const isCrowded = degree > GUESS_ABOVE_DEGREE;
    if (isFirstTry && isCrowded && !coarsens) guessDuals(pairing);
    if (this.hasGraph) this.#graph.start(pairing);
    else this.#startByTree(pairing);
    const share = this.hasGraph ? gapShare : Math.max(gapShare, TIES);
    if (isFirstTry && isCrowded && share > 0) {
      pairing.allowance = share * Math.max(pairing.dualSum(), costLowerBound(rows.layer, columns.layer, cost));
    }
    if (this.hasGraph) this.#graph.complete(pairing);
    else if (!this.#sparse.complete(pairing)) this.#dense.complete(pairing);
  }

  /**
   * Gives each column the largest dual that the rows of a coarse pairing allow. Those carry the long-range transport,
   * which would otherwise take long paths to discover.
   */
  #takeCoarseDuals(pairing: Pairing): void {
    const { cost, cap } = pairing;
    const rows = pairing.rows.layer;
    const columns = pairing.columns.layer;
    pairing.load(rows.coarse, columns.coarse, cost, cap);
    this.solve(pairing, 0);
    const rowDuals = NODES.duals.slice(0, rows.coarse.sites);
    pairing.load(rows.coarse, columns, cost, cap);
    NODES.duals.set(rowDuals);
    this.#tree.load(pairing.rows, cost);
    const { first } = pairing.columns;
    const duals = new Float64Array(columns.sites);
    for (let site = 0; site < duals.length; site++)
      duals[site] = this.#tree.least(first + site, NODES.diagonals[first + site]);
    pairing.load(rows, columns, cost, cap);
    NODES.duals.set(duals, pairing.columns.first);
  }

  /** Gives each row the largest dual that the columns allow, and the column that sets it if that is free. */
  #startByTree({ rows, columns, cost }: Pairing): void {
    const tree = this.#tree;
    tree.load(columns, cost);
    for (let row = 0; row < rows.end; row++) {
      NODES.duals[row] = tree.least(row, NODES.diagonals[row]);
      if (tree.nearest !== DIAGONAL) matchFreeBars(row, tree.nearest);
    }
  }
}

/** Whether a site of one layer holds the mates of a great many sites. Searches then need the sparse solver's heap. */
function isLopsided(a: Layer, b: Layer): boolean {
  return Math.min(a.size, b.size, Math.max(a.sites, b.sites)) > MOST_MATES * Math.min(a.sites, b.sites);
}
