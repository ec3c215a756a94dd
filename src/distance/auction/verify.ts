// Turns the auction's results into distances, in float64 and in time linear in the bars.
//
// Every result must be a matching, whose cost is summed here and must fit the shader's bound. If the bound is not near
// enough, the matching is proved, or repaired, on the edges that the shader listed. That the bound is one, and that the
// list is whole, is audited on a sample.
import { AuditError } from '../../compute/gpu.ts';
import { firstColumnItem, isTriangle, type Shape } from '../../compute/tiles.ts';
import type { PackedDiagrams } from '../../diagram/packed.ts';
import { type Cost, costAt } from '../layer/cost.ts';
import type { Problem } from '../problem.ts';
import { allowedGap } from '../wasserstein/wasserstein.ts';
import { auditFault } from './audit.ts';
import { finiteBars } from './finite-bars.ts';
import { ListedProof } from './listed-proof.ts';
import { COLUMNS, LISTED, MATCHING, newStamp } from './loaded-pair.ts';
import {
  type AuctionAnswer,
  GROUP_FIELDS,
  type Group,
  groupAt,
  indicesInWord,
  listOffset,
  TOP_COST,
} from './result.ts';

/** The bound comes as a float32 that was rounded up to three times. */
const BOUND_ROUNDING = 2 ** -21;
/** The share of the longest bar's cost that covers the rounding of one edge's gain and prices. */
const EDGE_ROUNDING = 8 * Number.EPSILON;
/** Summing gains loses this many times float64's precision at most; a matching that saves more is summed by its edges. */
const MOST_CANCELLATION = 1e3;

/** The results for one tile: an entry for each layer of each pair, layer by layer and row by row. */
export interface Verified {
  /** NaN where the GPU has no result. */
  readonly distances: Float64Array<ArrayBuffer>;
  readonly repairs: Uint8Array;
  audited: number;
}

export class Verifier {
  readonly hasEssential: boolean;
  readonly #bars: PackedDiagrams;
  readonly #shape: Shape;
  readonly #cost: Cost;
  readonly #allowedGap: number;
  readonly #proof = new ListedProof();
  #words: Uint32Array = new Uint32Array(0);
  #floats: Float32Array = new Float32Array(0);
  /** The words again, as the indices of the group being read. */
  #indices: Uint8Array | Uint16Array = new Uint8Array(0);
  #columnBars = 0;
  #columnsToDiagonal = 0;
  /** Of the last matching read: the cost of sending all its bars to the diagonal. */
  #allToDiagonal = 0.5;
  #wasRepaired = false;

  constructor(problem: Problem, typicalLength: number) {
    const { order = 2, ground = 2, tolerance } = problem.settings;
    this.#bars = finiteBars(problem.packed);
    this.hasEssential = this.#bars !== problem.packed && !problem.packed.points.every(Number.isFinite);
    this.#shape = problem;
    this.#cost = costAt(order, ground, typicalLength);
    this.#allowedGap = allowedGap(order, tolerance);
  }

  /** Throws an AuditError if a result shows that the shader is not to be trusted. */
  verify(answer: AuctionAnswer): Verified {
    const { tile, transposed, members, reaches, groups, words } = answer;
    const { layers } = this.#bars;
    const area = tile.rows * tile.columns;
    const verified = {
      distances: new Float64Array(layers * area).fill(Number.NaN),
      repairs: new Uint8Array(layers * area),
      audited: 0,
    };
    this.#words = words;
    this.#floats = new Float32Array(words.buffer);
    const [narrow, wide] = [new Uint8Array(words.buffer), new Uint16Array(words.buffer)];
    const items = members.map((slot) => slot / layers);
    const topCosts = reaches.map((reach) => this.#cost.of(reach, 0));
    const firstColumn = firstColumnItem(this.#shape) + tile.column;
    const triangle = isTriangle(this.#shape, tile);
    for (let index = 0; index < groups.length / GROUP_FIELDS; index++) {
      const group = groupAt(groups, index);
      const columnSlot = members[group.column];
      const corner = (columnSlot % layers) * area - tile.row * tile.columns - firstColumn;
      const columnItem = items[group.column];
      this.#loadColumns(columnSlot);
      this.#indices = group.leaves ? wide : narrow;
      for (let lane = 0, audits = 0; lane < group.lanes; lane++) {
        const member = group.firstRow + lane;
        const at = group.firstResult + lane * group.resultWords;
        const topCost = Math.max(topCosts[member], topCosts[group.column]);
        const dualsAt = group.firstResult + group.lanes * group.resultWords + audits * this.#columnBars;
        const isAudited = (group.audited >>> lane) & 1;
        audits += isAudited;
        if (this.#words[at] === 0) continue;
        const total = this.#readMatching(members[member], at, group.leaves);
        if (Number.isNaN(total)) throw new AuditError('it matched a bar that does not exist');
        if (isAudited) {
          this.#audit(group, members[member], at, dualsAt, topCost);
          verified.audited++;
        }
        // A triangle's lanes are sorted by size, so a pair may lie on either side of its diagonal.
        const item = items[member];
        const isRow = triangle ? item < columnItem : !transposed;
        const entry = corner + (isRow ? item * tile.columns + columnItem : columnItem * tile.columns + item);
        verified.distances[entry] = this.#cost.toDistance(this.#settle(group, members[member], at, total, topCost));
        verified.repairs[entry] = Number(this.#wasRepaired);
      }
    }
    return verified;
  }

  #loadColumns(slot: number): void {
    const { points, offsets } = this.#bars;
    const { births, deaths, diagonals } = COLUMNS;
    const size = offsets[slot + 1] - offsets[slot];
    let sum = 0;
    for (let column = 1, at = 2 * offsets[slot]; column <= size; column++, at += 2) {
      births[column] = points[at];
      deaths[column] = points[at + 1];
      diagonals[column] = this.#cost.toDiagonal(points[at + 1] - points[at]);
      sum += diagonals[column];
    }
    this.#columnBars = size;
    this.#columnsToDiagonal = sum;
  }

  /** Loads a result into MATCHING, and returns its cost, from its gains. It has no branch that depends on the data. */
  #readMatching(slot: number, word: number, leaves: boolean): number {
    const { points, offsets } = this.#bars;
    const { births, deaths, diagonals } = COLUMNS;
    const { columns, gains, owners } = MATCHING;
    const cost = this.#cost;
    const indices = this.#indices;
    const last = this.#columnBars;
    const size = offsets[slot + 1] - offsets[slot];
    const stamp = newStamp();
    const first = (word + 1) * indicesInWord(leaves);
    let toDiagonal = this.#columnsToDiagonal;
    let saved = 0;
    let faults = 0;
    for (let row = 0, at = 2 * offsets[slot]; row < size; row = (row + 1) | 0, at = (at + 2) | 0) {
      const column = indices[(first + row) | 0];
      if (column > last) return Number.NaN;
      faults |= column & ~((owners[column] - stamp) >> 31);
      owners[column] = (stamp + row) | 0;
      const birth = points[at];
      const death = points[(at + 1) | 0];
      const diagonal = cost.toDiagonal(death - birth);
      const gain = diagonal + diagonals[column] - cost.of(births[column] - birth, deaths[column] - death);
      // A match that gains nothing counts as two ways to the diagonal.
      const kept = 0.5 * (gain + Math.abs(gain));
      columns[row] = column;
      gains[row] = kept;
      toDiagonal += diagonal;
      saved += kept;
    }
    if (faults !== 0) throw new AuditError('it matched a bar twice');
    this.#allToDiagonal = toDiagonal;
    return toDiagonal - saved;
  }

  /** The cost to report for the matching just read, or NaN if the pair must be solved from nothing. */
  #settle(group: Group, slot: number, at: number, roughTotal: number, topCost: number): number {
    const unit = topCost / TOP_COST;
    const bound = this.#floats[at] * unit;
    const list = listOffset(group.widest, group.leaves);
    const gap = group.resultWords > list ? this.#words[at + list] * unit : 0;
    let total = roughTotal * MOST_CANCELLATION > this.#allToDiagonal ? roughTotal : this.#sumEdges(slot);
    this.#wasRepaired = false;
    if (!(total >= bound * (1 - BOUND_ROUNDING))) throw new AuditError('it overstated a lower bound');
    if (gap === 0 && total - bound * (1 - BOUND_ROUNDING) <= this.#allowedGap * total) return total;
    if (!(total <= (bound + gap) * (1 + BOUND_ROUNDING))) throw new AuditError('a matching cost more than it said');

    const edges = this.#readEdges(group, slot, at + list);
    const slack = EDGE_ROUNDING * topCost;
    if (!this.#proof.prove(edges, slack)) return Number.NaN;
    this.#wasRepaired = this.#proof.repaired;
    if (this.#wasRepaired) total = this.#sumEdges(slot);
    // A matching differs from this one in at most each listed edge and the one edge that it displaces.
    return 4 * edges * slack <= this.#allowedGap * total ? total : Number.NaN;
  }

  /** Loads a result's list into LISTED, and returns its length. */
  #readEdges(group: Group, slot: number, list: number): number {
    const { points, offsets } = this.#bars;
    const { births, deaths, diagonals } = COLUMNS;
    const { leaves } = group;
    const cost = this.#cost;
    const size = offsets[slot + 1] - offsets[slot];
    const count = this.#words[list + 1];
    const room = (group.resultWords - listOffset(group.widest, leaves) - 2) * indicesInWord(leaves);
    if (2 * count > room) throw new AuditError('it overran a list');
    for (let edge = 0, at = (list + 2) * indicesInWord(leaves); edge < count; edge++, at += 2) {
      const row = this.#indices[at];
      const column = this.#indices[at + 1] + 1;
      if (row >= size || column > this.#columnBars) throw new AuditError('it listed a bar that does not exist');
      const birth = points[2 * (offsets[slot] + row)];
      const death = points[2 * (offsets[slot] + row) + 1];
      LISTED.rows[edge] = row;
      LISTED.columns[edge] = column;
      LISTED.gains[edge] =
        cost.toDiagonal(death - birth) + diagonals[column] - cost.of(births[column] - birth, deaths[column] - death);
    }
    return count;
  }

  /** MATCHING's cost, summed from its own edges so that nothing cancels. */
  #sumEdges(slot: number): number {
    const { points, offsets } = this.#bars;
    const { births, deaths, diagonals } = COLUMNS;
    const { columns, gains, owners } = MATCHING;
    const cost = this.#cost;
    const stamp = MATCHING.stamp[0];
    const size = offsets[slot + 1] - offsets[slot];
    let total = 0;
    for (let row = 0, at = 2 * offsets[slot]; row < size; row++, at += 2) {
      const column = columns[row];
      const birth = points[at];
      const death = points[at + 1];
      const isMatched = Number(gains[row] > 0);
      const apart = cost.toDiagonal(death - birth) + Number(column > 0) * diagonals[column];
      // The diagonal's index has no point, so its step is zeroed before it is raised to the order.
      total +=
        cost.of(isMatched * (births[column] - birth), isMatched * (deaths[column] - death)) + (1 - isMatched) * apart;
    }
    for (let column = 1; column <= this.#columnBars; column++)
      total += Number(owners[column] < stamp) * diagonals[column];
    return total;
  }

  #audit(group: Group, rowSlot: number, at: number, dualsAt: number, topCost: number): void {
    const { points, offsets } = this.#bars;
    const unit = topCost / TOP_COST;
    const list = listOffset(group.widest, group.leaves);
    const isListed = group.resultWords > list && this.#words[at + list] !== 0;
    const claim = {
      rows: points.subarray(2 * offsets[rowSlot], 2 * offsets[rowSlot + 1]),
      columnDuals: new Int32Array(this.#words.buffer, 4 * dualsAt, this.#columnBars),
      unit,
      total: this.#sumEdges(rowSlot),
      bound: this.#floats[at] * unit * (1 - BOUND_ROUNDING),
      edges: isListed ? this.#readEdges(group, rowSlot, at + list) : undefined,
    };
    const fault = auditFault(claim, this.#cost);
    if (fault) throw new AuditError(fault);
  }
}
