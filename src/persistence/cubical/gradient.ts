// Pairs off the cells that enter with each voxel. A site stands for a voxel and the cells at its highest corner: one
// vertex, an edge along each axis, and a face across each. Edges and faces are numbered `4 * site + axis`.
//
// A voxel's 27 cells, and likewise its neighbours, take a bit each: x + 3y + 9z, where a coordinate is 0 on the low
// side, 2 on the high side, and 1 where the cell spans the voxel.

import type { Workspace } from '../../core/workspace.ts';
import type { FilteredGraph } from '../reduction/union-find.ts';

const ALL = 0x7ffffff;
const VOXEL = 1 << 13;
/** The cells that span each axis. */
const SPAN_X = 0x2492492;
const SPAN_Y = 0x0e07038;
const SPAN_Z = 0x003fe00;
const VERTICES = ALL & ~(SPAN_X | SPAN_Y | SPAN_Z);
const EDGES = (SPAN_X ^ SPAN_Y ^ SPAN_Z) & ~VOXEL;
const FACES = ALL & ~(VERTICES | EDGES | VOXEL);

export class Gradient {
  readonly strides: Int32Array;
  /**
   * For each edge: 0 if it is paired with a vertex; one more than its place in the skeleton if it is critical; or
   * `~(2 * axis + side)` if it is paired with the face that lies along that axis, with the edge on its high side (1) or
   * its low side (0).
   */
  readonly edgeStates: Int32Array;
  /** The numbers of the critical faces, and their values. */
  readonly faces: Int32Array;
  readonly faceValues: Float64Array;
  readonly edgeValues: Float64Array;
  readonly #voxels: Float64Array;
  readonly #vertexValues: Float64Array;
  readonly #edgeEnds: Int32Array;
  readonly #faceSides: Int32Array;
  /** For each vertex or voxel, the step across the edge or face that it is paired with. */
  readonly #downhill: Int32Array;
  readonly #uphill: Int32Array;
  /** For each of the 27 bits: the step to that neighbour, and the cell's number less 4 times the voxel's site. */
  readonly #neighbours: Int32Array;
  readonly #cells: Int32Array;
  #edgeCount = 0;
  #faceCount = 0;

  constructor(voxels: Float64Array, strides: Int32Array, workspace: Workspace) {
    const sites = voxels.length;
    this.strides = strides;
    this.#voxels = voxels;
    this.#vertexValues = workspace.floats(sites);
    this.#downhill = workspace.ints(sites);
    this.#uphill = workspace.ints(sites);
    this.edgeStates = workspace.ints(4 * sites);
    // These have room for the worst case. Pages that stay unwritten take no memory.
    this.edgeValues = workspace.floats(3 * sites);
    this.#edgeEnds = workspace.ints(6 * sites);
    this.faces = workspace.ints(3 * sites);
    this.faceValues = workspace.floats(3 * sites);
    this.#faceSides = workspace.ints(6 * sites);
    this.#neighbours = workspace.ints(27);
    this.#cells = workspace.ints(27);
    for (let bit = 0; bit < 27; bit++) {
      for (let axis = 0, rest = bit; axis < 3; axis++, rest = (rest / 3) | 0) {
        this.#neighbours[bit] += ((rest % 3) - 1) * strides[axis];
        if (rest % 3 === 0) this.#cells[bit] -= 4 * strides[axis];
        if ((rest % 3 === 1 ? EDGES : FACES) & (1 << bit)) this.#cells[bit] += axis;
      }
    }
  }

  /** The critical edges between vertices, and the critical faces between voxels, of which site 0 is the outside. */
  graphs(): { skeleton: FilteredGraph; dual: FilteredGraph; downhill: Int32Array; uphill: Int32Array } {
    return {
      skeleton: {
        nodeValues: this.#vertexValues,
        linkValues: this.edgeValues.subarray(0, this.#edgeCount),
        ends: this.#edgeEnds,
      },
      dual: {
        nodeValues: this.#voxels,
        linkValues: this.faceValues.subarray(0, this.#faceCount),
        ends: this.#faceSides,
      },
      downhill: this.#downhill,
      uphill: this.#uphill,
    };
  }

  pairCells(start: number, end: number): void {
    const { strides, edgeStates } = this;
    const voxels = this.#voxels;
    const neighbours = this.#neighbours;
    const cells = this.#cells;
    const downhill = this.#downhill;
    for (let site = start; site < end; site++) {
      const value = voxels[site];
      if (value === Infinity) continue;
      // Of two equal voxels, the earlier counts as lower.
      let old = 0;
      for (let bit = 0; bit < 13; bit++) {
        const step = neighbours[bit];
        old |= (+(voxels[(site + step) | 0] <= value) << bit) | (+(voxels[(site - step) | 0] < value) << (26 - bit));
      }
      // A lower neighbour has brought the cell that it shares, and all that bound that.
      old |= ((old & SPAN_X) >> 1) | ((old & SPAN_X) << 1);
      old |= ((old & SPAN_Y) >> 3) | ((old & SPAN_Y) << 3);
      old |= ((old & SPAN_Z) >> 9) | ((old & SPAN_Z) << 9);
      let left = ALL & ~old;
      // One side after another, which cannot make a cycle of pairs.
      for (let way = 0, shift = 1; way < 6 && left !== 0; shift *= 1 + 2 * (way++ & 1)) {
        const isHigh = way & 1;
        const spanning = left & (shift === 1 ? SPAN_X : shift === 3 ? SPAN_Y : SPAN_Z);
        const paired = left & (isHigh ? spanning << shift : spanning >> shift);
        left ^= paired | (isHigh ? paired >> shift : paired << shift);
        const outward = isHigh ? strides[way >> 1] : -strides[way >> 1];
        for (let rest = paired; rest !== 0; rest &= rest - 1) {
          const bit = rest & -rest;
          const cell = (4 * site + cells[31 - Math.clz32(bit)]) | 0;
          if (bit & EDGES) edgeStates[cell] = ~way;
          else if (bit & VERTICES) downhill[cell >> 2] = -outward;
          else this.#uphill[site] = voxels[site + outward] < Infinity ? outward : -site;
        }
      }
      if ((left & ~VOXEL) !== 0) this.#addCritical(site, left);
    }
  }

  #addCritical(site: number, critical: number): void {
    const voxels = this.#voxels;
    for (let rest = critical & ~VOXEL; rest !== 0; rest &= rest - 1) {
      const bit = rest & -rest;
      const place = 31 - Math.clz32(bit);
      const cell = 4 * site + this.#cells[place];
      if (bit & VERTICES) {
        this.#vertexValues[cell >> 2] = voxels[site];
      } else if (bit & EDGES) {
        const edge = this.#edgeCount++;
        this.edgeStates[cell] = edge + 1;
        this.edgeValues[edge] = voxels[site];
        this.#edgeEnds[2 * edge] = cell >> 2;
        this.#edgeEnds[2 * edge + 1] = (cell >> 2) - this.strides[cell & 3];
      } else {
        const face = this.#faceCount++;
        const other = site + this.#neighbours[place];
        this.faces[face] = cell;
        this.faceValues[face] = voxels[site];
        this.#faceSides[2 * face] = site;
        this.#faceSides[2 * face + 1] = voxels[other] < Infinity ? other : 0;
      }
    }
  }
}
