import type { Cost } from '../layer/cost.ts';
import { costLowerBound } from '../layer/lower-bound.ts';
import { DenseSolver } from './dense.ts';
import { guessDuals } from './dual-guess.ts';
import { buildGainGraph, meanDegree } from './gain-graph.ts';
import { GraphSolver } from './graph.ts';
import { matchFreeBars, Pairing, type Side } from './pairing.ts';
import { SiteTree } from './site-tree.ts';
import { SparseSolver } from './sparse.ts';

/** Pairs whose smaller layer has more bars than this start from the solution of their coarse versions. */
const COARSEN_ABOVE = 200;
/** With fewer edges at a site, paths are short from any start, and stopping early saves nothing. */
const GUESS_ABOVE_DEGREE = 8;

/** Finds an optimal matching and its duals, up to rounding. */
export class TransportSolver {
  /** Whether the last call left its pairing's gain graph built. */
  hasGraph = false;
  readonly #graph: GraphSolver = new GraphSolver();
  readonly #sparse: SparseSolver = new SparseSolver();
  readonly #dense: DenseSolver = new DenseSolver();
  readonly #tree: SiteTree = new SiteTree();
  readonly #coarsePairings: Pairing[] = [];

  /** Solves a pairing that has just been loaded. It may stop within `gapShare` of the optimum. */
  solve(pairing: Pairing, gapShare: number, depth = 0): void {
    const { rows, columns, cost } = pairing;
    const coarsens = Math.min(rows.layer.sites, columns.layer.sites) > COARSEN_ABOVE;
    if (coarsens) {
      // Coarse duals carry the long-range transport, which would otherwise take long paths to discover.
      this.#coarsePairings[depth] ??= new Pairing();
      const coarse = this.#coarsePairings[depth];
      coarse.load(rows.layer.coarse, columns.layer.coarse, cost, pairing.cap);
      this.solve(coarse, 0, depth + 1);
      this.#deriveDuals(columns, coarse.rows, cost, false);
    }
    this.hasGraph = buildGainGraph(pairing);
    const isCrowded = !this.hasGraph || meanDegree(pairing) > GUESS_ABOVE_DEGREE;
    // A capped pairing is a second try, which needs small duals and no slack.
    if (isCrowded && pairing.cap === Infinity) {
      if (!coarsens) guessDuals(pairing);
      if (gapShare > 0) pairing.allowance = gapShare * costLowerBound(rows.layer, columns.layer, cost);
    }
    if (this.hasGraph) this.#graph.start(pairing);
    else this.#deriveDuals(rows, columns, cost, true);
    if (this.hasGraph) this.#graph.complete(pairing);
    else if (!this.#sparse.complete(pairing)) this.#dense.complete(pairing);
  }

  /** Gives `side` the largest duals that `other` allows, and if asked matches the tight pairs that are free. */
  #deriveDuals(side: Side, other: Side, cost: Cost, matching: boolean): void {
    const tree = this.#tree;
    const { births, deaths, sites } = side.layer;
    tree.load(other, cost);
    for (let site = 0; site < sites; site++) {
      const found = tree.query(births[site], deaths[site], side.diagonal[site], 1) > 0;
      side.duals[site] = found ? tree.foundValues[0] : tree.bound;
      if (matching && found) matchFreeBars(side, site, other, tree.found[0]);
    }
  }
}
