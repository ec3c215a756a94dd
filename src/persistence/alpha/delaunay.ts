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
  Int32Array.of(1, 2, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0),
  Int32Array.of(1, 3, 2, 0, 0, 2, 3, 0, 0, 3, 1, 0, 0, 1, 2, 0),
];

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
  readonly #otherCorners: Int32Array;
  readonly #workspace: Workspace;
  /** For each cell, the last point tested against it: positive if it displaced the cell, negative if not. */
  #tested: Int32Array;
  #cavity: Int32Array;
  #boundary: Int32Array;
  /** Finds a new facet's slot from its old vertices: by the vertex itself in the plane, and by a hash in space. */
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
    this.#otherCorners = OTHER_CORNERS[corners - 3];
    this.#workspace = workspace;
    this.vertices = workspace.ints(4 * capacity);
    this.across = workspace.ints(4 * capacity);
    this.#tested = workspace.ints(capacity);
    this.#cavity = workspace.ints(128);
    this.#boundary = workspace.ints(512);
    this.#newFacets = workspace.ints(corners === 3 ? xyz.length / 3 + 1 : 1024);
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

  /** Adds a point, unless it repeats a vertex. */
  insert(point: number): void {
    const cell = this.#locate(point);
    if (this.#displaces(point, cell)) this.#fill(point, this.#dig(point, cell));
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

  #displaces(point: number, cell: number): boolean {
    const { vertices } = this;
    let at = 4 * cell;
    if (!this.isFinite(cell)) {
      while (vertices[at] !== GHOST) at++;
      const side = this.#orientation(cell, at & 3, point);
      if (side !== 0) return side > 0;
      // In the plane of a hull facet, the sphere of the cell behind it decides.
      at = this.across[at] & ~3;
    }
    if (this.#corners === 3) return insideCircle(this.#xyz, vertices[at], vertices[at + 1], vertices[at + 2], point);
    return insideSphere(this.#xyz, vertices[at], vertices[at + 1], vertices[at + 2], vertices[at + 3], point);
  }

  // Finds the cells that the point displaces, and the facets around them. Returns the number of those facets.
  #dig(point: number, first: number): number {
    const tested = this.#tested;
    const mark = point + 1;
    let size = 1;
    let facets = 0;
    this.#cavity[0] = first;
    tested[first] = mark;
    for (let i = 0; i < size; i++) {
      if (size + 4 > this.#cavity.length) this.#cavity = this.#workspace.grown(this.#cavity, 0);
      if (facets + 4 > this.#boundary.length) this.#boundary = this.#workspace.grown(this.#boundary, 0);
      const start = 4 * this.#cavity[i];
      for (let slot = start; slot < start + this.#corners; slot++) {
        const cell = this.across[slot] >> 2;
        if (tested[cell] === mark) continue;
        if (tested[cell] !== -mark && this.#displaces(point, cell)) {
          tested[cell] = mark;
          this.#cavity[size++] = cell;
        } else {
          tested[cell] = -mark;
          this.#boundary[facets++] = slot;
        }
      }
    }
    this.#cavitySize = size;
    return facets;
  }

  // Joins the point to each facet around the cavity, and frees the cavity's cells. Leaves the new cells in #boundary.
  #fill(point: number, facets: number): void {
    if (this.cellCount + facets > this.#tested.length) this.#makeRoom(this.cellCount + facets);
    const { vertices, across } = this;
    const others = this.#otherCorners;
    const apex = this.#corners - 1;
    for (let i = 0; i < facets; i++) {
      const old = this.#boundary[i];
      let cell = this.#firstFree;
      if (cell < 0) cell = this.cellCount++;
      else this.#firstFree = across[4 * cell];
      const from = old & ~3;
      const row = 4 * (old & 3);
      vertices[4 * cell] = vertices[from + others[row]];
      vertices[4 * cell + 1] = vertices[from + others[row + 1]];
      vertices[4 * cell + 2] = vertices[from + others[row + 2]];
      vertices[4 * cell + apex] = point;
      across[4 * cell + apex] = across[old];
      across[across[old]] = 4 * cell + apex;
      this.#boundary[i] = 4 * cell;
      this.#recent ^= (this.#recent ^ cell) * +this.isFinite(cell);
    }
    for (let i = 0; i < this.#cavitySize; i++) {
      const cell = this.#cavity[i];
      vertices[4 * cell] = REMOVED;
      across[4 * cell] = this.#firstFree;
      this.#firstFree = cell;
    }
    if (this.#corners === 3) this.#linkTriangles(facets);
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

  // Two new tetrahedra that meet run along the same edge of the cavity in opposite directions.
  #linkTetrahedra(count: number): void {
    const shift = Math.clz32(count) - 4;
    const size = 1 << (32 - shift);
    if (size > this.#newFacets.length) this.#newFacets = this.#workspace.grown(this.#newFacets, size);
    const table = this.#newFacets.fill(-1, 0, size);
    const { vertices, across } = this;
    for (let i = 0; i < count; i++) {
      const start = this.#boundary[i];
      for (let corner = 0, a = vertices[start + 1], b = vertices[start + 2]; corner < 3; corner++) {
        let at = hashEdge(a, b) >>> shift;
        while (table[at] >= 0) at = (at + 1) & (size - 1);
        table[at] = start + corner;
        a = b;
        b = vertices[start + corner];
      }
    }
    for (let i = 0; i < count; i++) {
      const start = this.#boundary[i];
      for (let corner = 0, a = vertices[start + 1], b = vertices[start + 2]; corner < 3; corner++) {
        let at = hashEdge(b, a) >>> shift;
        while (!runsAlong(vertices, table[at], b, a)) at = (at + 1) & (size - 1);
        across[start + corner] = table[at];
        a = b;
        b = vertices[start + corner];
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

function hashEdge(a: number, b: number): number {
  return Math.imul(Math.imul(a, 0x2c1b3c6d) ^ b, 0x297a2d39);
}

// Whether the first three corners of a cell, after the one in this slot, go on to a and then b. The constants list
// the next corner and the one after it, in two bits each.
function runsAlong(vertices: Int32Array, slot: number, a: number, b: number): boolean {
  const start = slot & ~3;
  const shift = 2 * (slot & 3);
  return vertices[start + ((0b001001 >> shift) & 3)] === a && vertices[start + ((0b010010 >> shift) & 3)] === b;
}
