// Persistence of a function on the vertices of a graph or mesh. A simplex enters with its highest vertex. For extended
// persistence (Cohen-Steiner, Edelsbrunner and Harer), its cone then enters with its lowest, on the way back down.
import { sortedOrder } from '../../core/sort.ts';
import { PROGRESS_STEP, type Workspace } from '../../core/workspace.ts';
import { Classes, ZERO } from '../reduction/classes.ts';
import { findRoot } from '../reduction/union-find.ts';
import { SpanningForest } from './forest.ts';
import type { Skeleton } from './skeleton.ts';

/** Receives a bar as two steps. With n vertices, steps 0 to n − 1 rise through them and n to 2n − 1 fall again. */
export type StepSink = (dimension: number, birth: number, death: number) => void;

/** `ranks` gives each vertex its rising step. Without `extended`, a class that survives the rise dies at Infinity. */
export function sweep(
  skeleton: Skeleton,
  ranks: Int32Array,
  extended: boolean,
  report: StepSink,
  workspace: Workspace,
): void {
  const { size, ends, faceEdges } = skeleton;
  const edgeCount = ends.length / 2;
  const faceCount = faceEdges.length / 3;
  const last = 2 * size - 1;
  // The steps of the cells of each dimension: first the complex's own, then the cones on those of the dimension below.
  const edgeSteps = workspace.floats(edgeCount + (extended ? size : 0));
  const faceSteps = workspace.floats(faceCount + (extended ? edgeCount : 0));
  const solidSteps = workspace.floats(extended ? faceCount : 0);
  for (let edge = 0; edge < edgeCount; edge++) {
    edgeSteps[edge] = Math.max(ranks[ends[2 * edge]], ranks[ends[2 * edge + 1]]);
    if (extended) faceSteps[faceCount + edge] = last - Math.min(ranks[ends[2 * edge]], ranks[ends[2 * edge + 1]]);
  }
  for (let vertex = 0; extended && vertex < size; vertex++) edgeSteps[edgeCount + vertex] = last - ranks[vertex];
  for (let side = 0; side < faceEdges.length; side++) {
    const face = (side / 3) | 0;
    faceSteps[face] = Math.max(faceSteps[face], edgeSteps[faceEdges[side]]);
    if (extended) solidSteps[face] = Math.max(solidSteps[face], faceSteps[faceCount + faceEdges[side]]);
  }

  // Nodes are ranks plus 1, so the lower is the older. Node 0 is the cone's apex.
  const parents = workspace.indices(size + 1);
  const loopOf = workspace.ints(edgeSteps.length);
  for (const edge of sortedOrder(edgeSteps, workspace)) {
    const isCone = edge >= edgeCount;
    const a = findRoot(parents, 1 + ranks[isCone ? edge - edgeCount : ends[2 * edge]]);
    const b = isCone ? 0 : findRoot(parents, 1 + ranks[ends[2 * edge + 1]]);
    if (a === b) loopOf[edge] = edge + 1;
    else report(0, Math.max(a, b) - 1, edgeSteps[edge]);
    parents[Math.max(a, b)] = Math.min(a, b);
  }

  if (extended && faceCount === 0) {
    fallThroughGraph(skeleton, ranks, edgeSteps, faceSteps, report, workspace);
    return;
  }
  const terms = workspace.ints(4);
  const loops = new Classes(edgeSteps, workspace);
  const voidOf = workspace.ints(faceSteps.length);
  const faceOrder = sortedOrder(faceSteps, workspace);
  for (let i = 0; i < faceOrder.length; i++) {
    if (i % PROGRESS_STEP === 0) workspace.progress(i / faceOrder.length);
    const face = faceOrder[i];
    const edge = face - faceCount;
    if (edge < 0) for (let k = 0; k < 3; k++) terms[k] = loopOf[faceEdges[3 * face + k]];
    else for (let k = 0; k < 3; k++) terms[k] = loopOf[k === 2 ? edge : edgeCount + ends[2 * edge + k]];
    const ended = loops.bound(terms, 0, 3);
    if (ended === ZERO) voidOf[face] = face + 1;
    else report(1, edgeSteps[ended - 1], faceSteps[face]);
  }

  if (!extended) {
    for (let node = 1; node <= size; node++) if (parents[node] === node) report(0, node - 1, Infinity);
    for (const loop of loopOf) if (loop !== ZERO && loops.isAlive(loop)) report(1, edgeSteps[loop - 1], Infinity);
    for (const node of voidOf) if (node !== ZERO) report(2, faceSteps[node - 1], Infinity);
  } else if (faceCount > 0) {
    const voids = new Classes(faceSteps, workspace);
    for (const face of sortedOrder(solidSteps, workspace)) {
      for (let k = 0; k < 3; k++) terms[k] = voidOf[faceCount + faceEdges[3 * face + k]];
      terms[3] = voidOf[face];
      report(2, faceSteps[voids.bound(terms, 0, 4) - 1], solidSteps[face]);
    }
  }
}

/**
 * Dimension 1 of a graph with no triangles, where sums of loops would grow long. On the way down an edge either joins
 * two peaks, and the lower ends, or closes a loop, which was born with the loop's last edge on the way up.
 */
function fallThroughGraph(
  { size, ends }: Skeleton,
  ranks: Int32Array,
  risingSteps: Float64Array,
  fallingSteps: Float64Array,
  report: StepSink,
  workspace: Workspace,
): void {
  const forest = new SpanningForest(size, workspace);
  const peaks = workspace.indices(size);
  const order = sortedOrder(fallingSteps, workspace);
  for (let i = 0; i < order.length; i++) {
    if (i % PROGRESS_STEP === 0) workspace.progress(i / order.length);
    const edge = order[i];
    const birth = forest.add(ends[2 * edge], ends[2 * edge + 1], risingSteps[edge]);
    const a = findRoot(peaks, ranks[ends[2 * edge]]);
    const b = findRoot(peaks, ranks[ends[2 * edge + 1]]);
    peaks[Math.min(a, b)] = Math.max(a, b);
    report(1, a === b ? birth : 2 * size - 1 - Math.min(a, b), fallingSteps[edge]);
  }
}
