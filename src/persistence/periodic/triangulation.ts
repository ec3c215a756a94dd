// One translate of each tetrahedron of a crystal's Delaunay triangulation. Shells of images are added around the cell
// until every neighbour of a tetrahedron centred in the cell is a translate of another such. They then tile space, and
// are locally Delaunay, which proves them right with no test of any sphere.
import { randomLcg } from 'd3-random';
import { inBlocks, SHORT_BLOCK } from '../../core/blocks.ts';
import type { Workspace } from '../../core/workspace.ts';
import { independentPoints, insertionOrder } from '../alpha/alpha.ts';
import { Delaunay } from '../alpha/delaunay.ts';
import { MISSING, TupleTable } from '../reduction/tuple-table.ts';
import { imagesWithin, type Lattice, placeImages } from './lattice.ts';

/** Steps (i, j, k) along the cell vectors are one number, i + jR + kR², so that shifts add. */
const RADIX = 1024;
/** Positions within a cell are whole numbers below 2 to this, so that all translates agree on where a centre lies. */
const FRACTION_BITS = 20;
/**
 * Crystals are cospherical as a rule. To break ties alike in all translates, points and vectors move by up to JITTER of
 * the cell's size, onto a grid on which their sums are exact. Radii are still measured on the points as given.
 */
export const JITTER = 2 ** -43;
const GRID = 2 ** -49;
/** The first shell, in mean distances between atoms, and the ratio of each to the last. */
const FIRST_SHELL = 1.4;
const SHELL_GROWTH = 1.25;
/** In cells. No Delaunay tetrahedron of a reduced cell reaches so far. */
const WIDEST_MARGIN = 6;
const BYTES_PER_IMAGE = 500;
const POINTS_PER_STEP = 256;

export interface Tiling {
  /** The four images at the corners of each tetrahedron. */
  readonly corners: Int32Array;
  /** For each corner, the tetrahedron opposite to it, and the shift that takes that one there. */
  readonly neighbours: Int32Array;
  readonly neighbourShifts: Int32Array;
  /** For each image: its point, its shift, and its coordinates. */
  readonly points: Int32Array;
  readonly shifts: Int32Array;
  readonly xyz: Float64Array;
}

/** The lattice's vectors must sum to a length of at most 2. */
export function triangulate(lattice: Lattice, workspace: Workspace): Tiling {
  const { heights, fractions, periodic } = lattice;
  const random = randomLcg(0.5);
  const jitter = (value: number): number => GRID * Math.round((value + JITTER * (2 * random() - 1)) / GRID);
  const moved = { xyz: lattice.xyz.map(jitter), vectors: lattice.vectors.map((vector) => vector.map(jitter)) };
  const spacing = Math.cbrt((heights[0] * heights[1] * heights[2]) / (fractions.length / 3));
  let images: Int32Array = new Int32Array(0);
  let delaunay: Delaunay | undefined;
  let covered: number[] | undefined;
  for (let width = FIRST_SHELL * spacing; ; width *= SHELL_GROWTH) {
    // A wide sphere across a vacuum needs only the few images that it touches, so margins beyond a cell grow slowly.
    const margins = heights.map((height, k) => {
      const cells = k < periodic ? width / height : Math.max(width / height, 0.75);
      return cells < 1 ? cells : 1 + Math.log2(cells) / 3;
    });
    if (Math.min(...margins) > WIDEST_MARGIN) throw new Error('the periodic triangulation does not close');
    const shell = imagesWithin(lattice, margins, covered);
    const before = images.length / 4;
    if (shell.length === 0 || (!delaunay && independentPoints(placeImages(moved, shell), 4).length < 4)) continue;
    covered = margins;
    workspace.charge((BYTES_PER_IMAGE * shell.length) / 4);
    const order = insertionOrder({ dimension: 3, coordinates: placeImages(moved, shell) }, shell.length / 4, workspace);
    images = withShell(images, shell, order);
    const xyz = placeImages(moved, images);
    delaunay ??= new Delaunay(xyz, independentPoints(xyz, 4), workspace);
    delaunay.extend(xyz);
    for (let start = before, count = images.length / 4; start < count; start += POINTS_PER_STEP) {
      workspace.progress(start / (count + 2 * before));
      inBlocks(delaunay, delaunay.insert, start, Math.min(start + POINTS_PER_STEP, count), SHORT_BLOCK);
    }
    const tiling = new Tiler(delaunay, images, fractions, workspace).tile();
    if (tiling) return { ...tiling, xyz: placeImages(lattice, images) };
  }
}

function withShell(images: Int32Array, shell: readonly number[], order: Int32Array): Int32Array {
  const all = new Int32Array(images.length + shell.length);
  all.set(images);
  for (let at = 0; at < shell.length; at++) all[images.length + at] = shell[4 * order[at >> 2] + (at & 3)];
  return all;
}

class Tiler {
  readonly #delaunay: Delaunay;
  readonly #workspace: Workspace;
  readonly #points: Int32Array;
  readonly #shifts: Int32Array;
  readonly #positions: Int32Array;
  readonly #key = new Int32Array(8);

  constructor(delaunay: Delaunay, images: Int32Array, fractions: Float64Array, workspace: Workspace) {
    const count = images.length / 4;
    this.#delaunay = delaunay;
    this.#workspace = workspace;
    this.#points = workspace.ints(count);
    this.#shifts = workspace.ints(count);
    this.#positions = workspace.ints(3 * count);
    for (let image = 0; image < count; image++) {
      const point = images[4 * image];
      this.#points[image] = point;
      for (let k = 2; k >= 0; k--) {
        const steps = images[4 * image + 1 + k];
        this.#shifts[image] = RADIX * this.#shifts[image] + steps;
        this.#positions[3 * image + k] =
          (steps << FRACTION_BITS) + Math.floor(fractions[3 * point + k] * 2 ** FRACTION_BITS);
      }
    }
  }

  /** Undefined if more images are needed. */
  tile(): Omit<Tiling, 'xyz'> | undefined {
    const delaunay = this.#delaunay;
    const { vertices, across, cellCount } = delaunay;
    const workspace = this.#workspace;
    const numbers = workspace.ints(cellCount).fill(MISSING);
    const chosen: number[] = [];
    for (let cell = 0; cell < cellCount; cell++) {
      if (delaunay.isFinite(cell) && this.#shiftOf(cell) === 0) numbers[cell] = chosen.push(cell) - 1;
    }
    const corners = workspace.ints(4 * chosen.length);
    const neighbours = workspace.ints(corners.length);
    const neighbourShifts = workspace.ints(corners.length);
    const outer = new TupleTable(8, 30 * chosen.length ** (2 / 3), workspace);
    for (let tile = 0; tile < chosen.length; tile++) {
      let isOuter = false;
      for (let corner = 0; corner < 4; corner++) {
        corners[4 * tile + corner] = vertices[4 * chosen[tile] + corner];
        neighbours[4 * tile + corner] = numbers[across[4 * chosen[tile] + corner] >> 2];
        isOuter ||= neighbours[4 * tile + corner] === MISSING;
      }
      if (isOuter) outer.add(this.#keyOf(chosen[tile], 0), tile);
    }
    for (let slot = 0; slot < corners.length; slot++) {
      if (neighbours[slot] !== MISSING) continue;
      const cell = across[4 * chosen[slot >> 2] + (slot & 3)] >> 2;
      if (!delaunay.isFinite(cell)) return undefined;
      neighbourShifts[slot] = this.#shiftOf(cell);
      neighbours[slot] = outer.get(this.#keyOf(cell, neighbourShifts[slot]));
      if (neighbours[slot] === MISSING) return undefined;
    }
    if (chosen.length === 0) return undefined;
    return { corners, neighbours, neighbourShifts, points: this.#points, shifts: this.#shifts };
  }

  /** Of the cell that holds a tetrahedron's centre. */
  #shiftOf(cell: number): number {
    const { vertices } = this.#delaunay;
    let shift = 0;
    for (let k = 2; k >= 0; k--) {
      let sum = 0;
      for (let slot = 4 * cell; slot < 4 * cell + 4; slot++) sum += this.#positions[3 * vertices[slot] + k];
      shift = RADIX * shift + (sum >> (FRACTION_BITS + 2));
    }
    return shift;
  }

  /** The corners' points and shifts in order, once the tetrahedron is moved back by `shift`. */
  #keyOf(cell: number, shift: number): Int32Array {
    const key = this.#key;
    for (let corner = 0; corner < 4; corner++) {
      const image = this.#delaunay.vertices[4 * cell + corner];
      const point = this.#points[image];
      const own = this.#shifts[image] - shift;
      let at = 2 * corner;
      for (; at > 0 && (key[at - 2] - point || key[at - 1] - own) > 0; at -= 2) {
        key[at] = key[at - 2];
        key[at + 1] = key[at - 1];
      }
      key[at] = point;
      key[at + 1] = own;
    }
    return key;
  }
}
