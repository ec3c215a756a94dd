// Dimension 1 of a volume. Each critical edge outside the spanning tree starts a loop, and each critical face outside
// the dual tree ends one. An edge that is paired with a face stands for the sum of that face's other edges, which is
// worked out only when a critical face needs it.

import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import { Classes, ZERO } from '../reduction/classes.ts';
import { type BarSink, Pairs } from '../reduction/pairs.ts';
import type { Gradient } from './gradient.ts';

export function pairTunnels(
  gradient: Gradient,
  tree: Uint8Array,
  dualTree: Uint8Array,
  bars: BarSink,
  workspace: Workspace,
): void {
  const pairing = new TunnelPairing(gradient, tree, dualTree, bars, workspace);
  workspace.inSteps(pairing, pairing.addFaces, dualTree.length);
  pairing.pairs.send();
}

class TunnelPairing {
  readonly pairs: Pairs;
  readonly #gradient: Gradient;
  readonly #dualTree: Uint8Array;
  readonly #order: Int32Array;
  readonly #classes: Classes;
  readonly #terms: Int32Array;
  /** Edges that wait for their sums. A search can go far deeper than the call stack. */
  readonly #stack: Int32Array;

  constructor(gradient: Gradient, tree: Uint8Array, dualTree: Uint8Array, bars: BarSink, workspace: Workspace) {
    this.pairs = new Pairs(tree.length, bars, workspace);
    this.#gradient = gradient;
    this.#dualTree = dualTree;
    this.#order = sortedOrder(gradient.faceValues.subarray(0, dualTree.length), workspace);
    this.#classes = new Classes(gradient.edgeValues.subarray(0, tree.length), workspace, tree);
    this.#terms = workspace.ints(4);
    this.#stack = workspace.ints(gradient.edgeStates.length);
  }

  addFaces(start: number, end: number): void {
    const { faces, faceValues } = this.#gradient;
    for (let i = start; i < end; i++) {
      const face = this.#order[i];
      if (this.#dualTree[face]) continue;
      this.#findTerms(faces[face]);
      const ended = this.#classes.bound(this.#terms, 0, 4);
      this.pairs.add(this.#classes.births[ended], faceValues[face], 0, 0);
    }
  }

  // Puts the nodes of a face's edges in #terms, and replaces the state of each edge on the way by its node.
  #findTerms(critical: number): void {
    const { edgeStates, strides } = this.#gradient;
    const terms = this.#terms;
    const stack = this.#stack;
    for (let height = 0; ; ) {
      // The face spans two axes from this site. It is the critical one, or that of the edge on top of the stack.
      const own = height > 0 ? stack[height - 1] : -1;
      let site = critical >> 2;
      let along = ((critical & 3) + 1) % 3;
      let across = (along + 1) % 3;
      if (height > 0) {
        const way = ~edgeStates[own];
        along = own & 3;
        across = way >> 1;
        site = (own >> 2) + (way & 1 ? 0 : strides[across]);
      }
      let waiting = -1;
      for (let side = 0; side < 4; side++) {
        const axis = side < 2 ? along : across;
        const edge = 4 * (site - (side & 1) * strides[along ^ across ^ axis]) + axis;
        terms[side] = edge === own ? ZERO : edgeStates[edge];
        if (terms[side] < 0) waiting = edge;
      }
      if (waiting >= 0) stack[height++] = waiting;
      else if (height-- === 0) return;
      else edgeStates[own] = this.#classes.sum(terms, 0, 4);
    }
  }
}
