// Delaunay triangulation in the plane or in space, by Bowyer and Watson's insertion with exact predicates. A point
// displaces only the cells whose spheres hold it strictly. That breaks ties as if each point were lifted a little
// more than all before it, so cospherical input gives a valid triangulation with no flat cell.
import type { Workspace } from '../../core/workspace.ts';
import { insideCircle, insideSphere, orientation2, orientation3 } from './predicates.ts';

/** The vertex at infinity, which makes a cell with each facet of the hull. */
const GHOST = -1;
const REMOVED = -2;

/** For each corner of a triangle or a tetrahedron, the others, in an order that keeps the orientation if it comes last. */
const OTHER_CORNERS = [
  Int32Array.of(1, 2, 1, 0, 2, 0, 2, 0, 0, 1, 0, 0),
  Int32Array.of(1, 3, 2, 0, 0, 2, 3, 0, 0, 3, 1, 0, 0, 1, 2, 0),
];

const HASH_FIRST = 0x2c1b3c6d;
const HASH_SECOND = 0x297a2d39;

/** Cells per point to make room for at first. Uniform points need 2 in the plane and 6.8 in space. */
const CELLS_PER_POINT = [2, 7];

/** Corner i of cell c has slot `4 * c + i`, and so has the facet opposite to it. Cells have positive orientation. */
export class Delaunay {
  /** The vertex in each slot. */
  vertices: Int32Array;
  /** For each facet's slot, its slot in the cell on the other side. */
  across: Int32Array;
  /** Includes ghost and removed cells. */
  cellCount = 0;
  #xyz: Float64Array;
  readonly #corners: number;
  readonly #first: readonly number[];
  readonly #workspace: Workspace;
  /** For each cell, the last point tested against it: positive if it displaced the cell, negative if not. */
  #tested: Int32Array;
  #cavity: Int32Array;
  #boundary: Int32Array;
  /** Finds a new facet's slot from its old vertices: in the plane by the vertex itself; in space by a hash of the two, in entries of four numbers. */
  #newFacets: Int32Array;
  #cavitySize = 0;
  #firstFree = -1;
  #recent = 0;

  /** Starts from one cell, given by its independent vertices. */
  constructor(xyz: Float64Array, first: readonly number[], workspace: Workspace) {
    const corners = first.length;
    const capacity = CELLS_PER_POINT[corners - 3] * (xyz.length / 3) + 128;
    this.#xyz = xyz;
    this.#corners = corners;
    this.#first = first;
    this.#workspace = workspace;
    this.vertices = workspace.ints(4 * capacity);
    this.across = workspace.ints(4 * capacity);
    this.#tested = workspace.ints(capacity);
    this.#cavity = workspace.ints(256);
    this.#boundary = workspace.ints(512);
    this.#newFacets = workspace.ints(corners === 3 ? xyz.length / 3 + 1 : 8192);
    this.#start(first);
  }

  /** Whether a cell is part of the triangulation proper. */
  isFinite(cell: number): boolean {
    const { vertices } = this;
    return (vertices[4 * cell] | vertices[4 * cell + 1] | vertices[4 * cell + 2] | vertices[4 * cell + 3]) >= 0;
  }

  /** In space: takes a longer list of points, which begins with those so far. */
  extend(xyz: Float64Array): void {
    this.#xyz = xyz;
  }

  /** Adds a range of points, but for those that repeat a vertex. */
  insert(start: number, end: number): void {
    for (let point = start; point < end; point++) {
      // These would take exact arithmetic to turn away.
      if (this.#first.includes(point)) continue;
      const cell = this.#locate(point);
      if (this.#displaces(point, cell)) this.#fill(point, this.#dig(point, cell));
    }
  }

  // Makes the first cell and a mirror image of it, then has the ghost replace the image.
  #start(first: readonly number[]): void {
    this.vertices.set(first);
    if (this.#orientation(0, 0, first[0]) < 0) this.vertices.set([first[1], first[0]]);
    for (let corner = 0; corner < this.#corners; corner++) {
      const mirrored = corner < 2 ? 1 - corner : corner;
      this.vertices[4 + mirrored] = this.vertices[corner];
      this.across[4 + mirrored] = corner;
      this.#boundary[corner] = 4 + mirrored;
    }
    this.cellCount = 2;
    this.#cavity[0] = 1;
    this.#cavitySize = 1;
    this.#fill(GHOST, this.#corners);
  }

  // The orientation of a cell with one corner moved to a point.
  #orientation(cell: number, corner: number, point: number): number {
    const { vertices } = this;
    const a = corner === 0 ? point : vertices[4 * cell];
    const b = corner === 1 ? point : vertices[4 * cell + 1];
    const c = corner === 2 ? point : vertices[4 * cell + 2];
    if (this.#corners === 3) return orientation2(this.#xyz, a, b, c);
    return orientation3(this.#xyz, a, b, c, corner === 3 ? point : vertices[4 * cell + 3]);
  }

  // Walks to the cell that holds the point, or to a ghost cell that faces it. In a Delaunay triangulation it ends.
  #locate(point: number): number {
    let cell = this.#recent;
    for (let corner = 0, entry = -1; corner < this.#corners; corner++) {
      if (corner === entry || this.#orientation(cell, corner, point) >= 0) continue;
      const slot = this.across[4 * cell + corner];
      cell = slot >> 2;
      if (this.vertices[slot] === GHOST) break;
      entry = slot & 3;
      corner = -1;
    }
    return cell;
  }

  #displaces(point: number, cell: number): number {
    const { vertices } = this;
    let at = 4 * cell;
    if (!this.isFinite(cell)) {
      while (vertices[at] !== GHOST) at++;
      const side = this.#orientation(cell, at & 3, point);
      if (side !== 0) return +(side > 0);
      // In the plane of a hull facet, the sphere of the cell behind it decides.
      at = this.across[at] & ~3;
    }
    if (this.#corners === 3) return insideCircle(this.#xyz, vertices[at], vertices[at + 1], vertices[at + 2], point);
    return insideSphere(this.#xyz, vertices[at], vertices[at + 1], vertices[at + 2], vertices[at + 3], point);
  }

  // Finds the cells that the point displaces, and the facets around them. Returns the number of those facets.
  #dig(point: number, first: number): number {
    const { across } = this;
    const tested = this.#tested;
    const corners = this.#corners;
    const mark = point + 1;
    let cavity = this.#cavity;
    let boundary = this.#boundary;
    let size = 1;
    let facets = 0;
    cavity[0] = first;
    tested[first] = mark;
    for (let i = 0; i < size; i++) {
      if (size + 4 >= cavity.length) this.#cavity = cavity = this.#workspace.grown(cavity, 0);
      if (facets + 4 >= boundary.length) this.#boundary = boundary = this.#workspace.grown(boundary, 0);
      for (let slot = cavity[i] << 2, end = slot + corners; slot < end; slot++) {
        const cell = across[slot] >> 2;
        const state = tested[cell];
        if (state === mark) continue;
        // The answer cannot be predicted, so both lists are written, and one of them grows.
        const isInside = state === -mark ? 0 : this.#displaces(point, cell);
        tested[cell] = (2 * isInside - 1) * mark;
        cavity[size] = cell;
        boundary[facets] = slot;
        size += isInside;
        facets += 1 - isInside;
      }
    }
    this.#cavitySize = size;
    return facets;
  }

  // Joins the point to each facet around the cavity, and frees the cavity's cells. Leaves the new cells in #boundary.
  #fill(point: number, facets: number): void {
    if (this.cellCount + facets > this.#tested.length) this.#makeRoom(this.cellCount + facets);
    const { vertices, across } = this;
    const boundary = this.#boundary;
    const apex = this.#corners - 1;
    const others = OTHER_CORNERS[apex - 2];
    let free = this.#firstFree;
    let recent = this.#recent;
    for (let i = 0; i < facets; i++) {
      const old = boundary[i];
      const start = (free < 0 ? this.cellCount++ : free) << 2;
      if (free >= 0) free = across[start];
      const row = (old & 3) << 2;
      const a = vertices[(old & ~3) | others[row]];
      const b = vertices[(old & ~3) | others[row | 1]];
      const c = vertices[(old & ~3) | others[row | 2]];
      const outer = across[old];
      vertices[start] = a;
      vertices[start | 1] = b;
      vertices[start | 2] = c;
      vertices[start | apex] = point;
      across[start | apex] = outer;
      across[outer] = start | apex;
      boundary[i] = start;
      recent ^= (recent ^ (start >> 2)) & ~((a | b | c | point) >> 31);
    }
    for (let i = 0, cavity = this.#cavity, size = this.#cavitySize; i < size; i++) {
      vertices[cavity[i] << 2] = REMOVED;
      across[cavity[i] << 2] = free;
      free = cavity[i];
    }
    this.#firstFree = free;
    this.#recent = recent;
    if (apex === 2) this.#linkTriangles(facets);
    else this.#linkTetrahedra(facets);
  }

  // Around the new vertex, each triangle's second vertex is the next one's first.
  #linkTriangles(count: number): void {
    const { vertices, across } = this;
    for (let i = 0; i < count; i++) this.#newFacets[vertices[this.#boundary[i]] - GHOST] = this.#boundary[i] + 1;
    for (let i = 0; i < count; i++) {
      const slot = this.#boundary[i];
      across[slot] = this.#newFacets[vertices[slot + 1] - GHOST];
      across[across[slot]] = slot;
    }
  }

  // Two new tetrahedra that meet run along the same edge of the cavity in opposite directions. An entry of the table
  // holds the complement of a slot, or 0 when it is free, and then the edge's ends.
  #linkTetrahedra(count: number): void {
    const shift = Math.clz32(count) - 4;
    const mask = (4 << (32 - shift)) - 1;
    if (mask >= this.#newFacets.length) this.#newFacets = this.#workspace.grown(this.#newFacets, mask + 1);
    const { vertices, across } = this;
    const boundary = this.#boundary;
    const table = this.#newFacets;
    for (let i = 0; i < count; i++) {
      const start = boundary[i];
      for (let slot = start, a = vertices[start | 1], b = vertices[start | 2]; (slot & 3) < 3; slot++) {
        let at = (Math.imul(Math.imul(a, HASH_FIRST) ^ b, HASH_SECOND) >>> shift) << 2;
        while (table[at] !== 0) at = (at + 4) & mask;
        table[at] = ~slot;
        table[at | 1] = a;
        table[at | 2] = b;
        a = b;
        b = vertices[slot];
      }
    }
    for (let i = 0; i < count; i++) {
      const start = boundary[i];
      for (let slot = start, a = vertices[start | 1], b = vertices[start | 2]; (slot & 3) < 3; slot++) {
        let at = (Math.imul(Math.imul(b, HASH_FIRST) ^ a, HASH_SECOND) >>> shift) << 2;
        while (((table[at | 1] ^ b) | (table[at | 2] ^ a)) !== 0) at = (at + 4) & mask;
        across[slot] = ~table[at];
        table[at] = 0;
        a = b;
        b = vertices[slot];
      }
    }
  }

  #makeRoom(cells: number): void {
    const workspace = this.#workspace;
    this.#tested = workspace.grown(this.#tested, cells);
    this.vertices = workspace.grown(this.vertices, 4 * this.#tested.length);
    this.across = workspace.grown(this.across, 4 * this.#tested.length);
  }
}

/** The next corner of a triangle. */
export function nextSlot(slot: number): number {
  return slot + 1 - 3 * ((slot >> 1) & 1);
}
