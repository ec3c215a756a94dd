// The support vector machine in a Krein space (Loosli, Canu and Ong, 2016): solve the dual on the flipped spectrum,
// then flip the coefficients back, so that new items are classified with the unmodified kernel. Each pair of classes
// has a machine, and they vote.
import type { Matrix } from '../../core/matrix.ts';
import { repairSpectrum } from '../../kernel/spectrum.ts';
import { meanDiagonal, rowOf, submatrix } from '../matrices.ts';
import type { RidgeOptions } from './ridge.ts';
import { DualSolver } from './smo.ts';

export interface Svm {
  /** The class of each training item. */
  readonly codes: Int32Array;
  /** `weights[c][j]` is item j's coefficient in the machine between its own class and class c. */
  readonly weights: readonly Float64Array[];
  /** `offsets[a][b]`, for b < a, belongs to the machine that is positive for a and negative for b. */
  readonly offsets: readonly Float64Array[];
}

/** One model for each λ, whose penalty C is 1/λ. The values of λ must fall, as each solution starts the next. */
export function fitSvm(gram: Matrix, codes: Int32Array, classCount: number, options: RidgeOptions): Svm[] {
  const { regularisations, spectrum } = options;
  const unit = meanDiagonal(gram) || 1;
  const members = Array.from({ length: classCount }, (): number[] => []);
  for (const [item, code] of codes.entries()) members[code].push(item);
  const models = regularisations.map(() => ({
    codes,
    weights: members.map(() => new Float64Array(codes.length)),
    offsets: members.map((_, a) => new Float64Array(a)),
  }));
  for (let a = 0; a < classCount; a++) {
    for (let b = 0; b < a; b++) {
      if (members[a].length === 0 || members[b].length === 0) {
        // A rare class can be missing from a fold. It then loses to every class that is there.
        for (const { offsets } of models) offsets[a][b] = Math.sign(members[a].length - members[b].length);
        continue;
      }
      const items = Int32Array.from([...members[a], ...members[b]]);
      const repaired = repairSpectrum(submatrix(gram, items, items), spectrum);
      const solver = new DualSolver(
        repaired.gram,
        Float64Array.from(items, (item) => (codes[item] === a ? 1 : -1)),
      );
      for (const [m, { weights, offsets }] of models.entries()) {
        offsets[a][b] = solver.solve(1 / (regularisations[m] * unit));
        // The repair of a new row is a symmetric matrix, so it can act on the coefficients instead.
        const { values } = repaired.extend({ rows: 1, columns: items.length, values: solver.coefficients });
        for (const [k, item] of items.entries()) weights[codes[item] === a ? b : a][item] = values[k];
      }
    }
  }
  return models;
}

/** `decisions[a][b]`, for b < a, of one row of the kernel. */
export function svmDecisions({ codes, weights, offsets }: Svm, row: Float64Array): Float64Array[] {
  const sums = weights.map((column) => {
    const byClass = new Float64Array(weights.length);
    for (let j = 0; j < row.length; j++) byClass[codes[j]] += column[j] * row[j];
    return byClass;
  });
  return offsets.map((before, a) => before.map((offset, b) => offset + sums[a][b] + sums[b][a]));
}

/** For each class, its share of the votes it could win. The margins add less than a vote, to settle ties. */
export function svmOutputs(svm: Svm, cross: Matrix): Float64Array[] {
  const count = svm.weights.length;
  const outputs = svm.weights.map(() => new Float64Array(cross.rows));
  for (let i = 0; i < cross.rows; i++) {
    const votes = new Float64Array(count);
    const margins = new Float64Array(count);
    for (const [a, decisions] of svmDecisions(svm, rowOf(cross, i)).entries()) {
      for (let b = 0; b < a; b++) {
        votes[decisions[b] > 0 ? a : b]++;
        margins[a] += decisions[b];
        margins[b] -= decisions[b];
      }
    }
    for (let c = 0; c < count; c++) {
      outputs[c][i] = (votes[c] + 0.5 + margins[c] / (2 * (Math.abs(margins[c]) + 1))) / count;
    }
  }
  return outputs;
}
