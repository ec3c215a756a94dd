import { costAt, costFor, LEAST_TRUSTED_COST } from '../layer/cost.ts';
import { compareLayers, type Layer } from '../layer/layer.ts';
import { Alignment, suitsAlignment } from './alignment.ts';
import { matchFreeBars } from './matching.ts';
import { Pairing } from './pairing.ts';
import { Proof } from './proof.ts';
import { TransportSolver } from './transport.ts';

/** What "exact" allows for float64 rounding, relative to the distance. */
const EXACT = 5e-10;
/** Solves in a row that may fail to find a much cheaper matching, or a proof, before giving up. */
const MAX_STALLS = 4;

/** The share of a matching's cost that its duality gap may reach, for a distance within `tolerance`. */
export function allowedGap(order: number, tolerance: number): number {
  return -Math.expm1(-order * Math.log1p(Math.max(tolerance, EXACT)));
}

/** The Wasserstein distance between layers: the cost of an exact alignment, or of a matching that `Proof` accepts. */
export class Wasserstein {
  /** Its rows are the lesser layer by `compareLayers`. */
  readonly pairing: Pairing = new Pairing();
  /** Whether the last call had to search for its matching. */
  searched = false;
  readonly #solver: TransportSolver = new TransportSolver();
  readonly #alignment: Alignment = new Alignment();
  readonly #proof: Proof = new Proof();
  readonly #order: number;
  readonly #ground: number;
  readonly #allowedGap: number;
  readonly #exact: boolean;

  constructor(order: number, ground: number, tolerance: number) {
    this.#order = order;
    this.#ground = ground;
    this.#allowedGap = allowedGap(order, tolerance);
    this.#exact = tolerance === 0;
  }

  distance(a: Layer, b: Layer): number {
    if (!suitsAlignment(a, b)) return this.match(a, b);
    const cost = costFor(this.#order, this.#ground, a, b);
    const total = compareLayers(a, b) > 0 ? this.#alignment.total(b, a, cost) : this.#alignment.total(a, b, cost);
    this.searched = false;
    return total > LEAST_TRUSTED_COST ? cost.toDistance(total) : this.match(a, b);
  }

  /** Finds the distance and leaves its matching in `pairing`. */
  match(a: Layer, b: Layer): number {
    const { pairing } = this;
    const { rows, columns } = pairing;
    if (this.#load(a, b) === 0) {
      for (let row = 0; row < rows.end; row++) matchFreeBars(row, columns.first + row);
      this.searched = false;
      return 0;
    }
    if (rows.layer.size === 0) {
      this.searched = false;
      return pairing.cost.toDistance(pairing.total());
    }
    this.searched = true;
    for (let stalls = 0; stalls < MAX_STALLS; ) {
      this.#solver.solve(pairing, this.#exact ? 0 : this.#allowedGap);
      const total = pairing.total();
      if (this.#accepts(total)) return pairing.cost.toDistance(total);
      // Rounding in the duals of long bars has drowned the answer. No optimal matching pays more for one bar than
      // this one pays in all, so capping diagonal costs near that total keeps the optimum and shrinks the duals.
      stalls = total < pairing.cap / 4 ? 0 : stalls + 1;
      pairing.reprice(costAt(this.#order, this.#ground, pairing.longestStep()));
      pairing.load(rows.layer, columns.layer, pairing.cost, 2 * pairing.total());
    }
    throw new Error('a Wasserstein distance could not be proved in float64');
  }

  /** Loads a pair in the one order that both its directions share, and returns their comparison. */
  #load(a: Layer, b: Layer): number {
    const { pairing } = this;
    const comparison = compareLayers(a, b);
    const cost = costFor(this.#order, this.#ground, a, b);
    if (comparison > 0) pairing.load(b, a, cost);
    else pairing.load(a, b, cost);
    return comparison;
  }

  #accepts(total: number): boolean {
    const { pairing } = this;
    return (
      this.#proof.gap(pairing, this.#solver.hasGraph) <= this.#allowedGap * total &&
      total > LEAST_TRUSTED_COST &&
      total < pairing.cap
    );
  }
}
