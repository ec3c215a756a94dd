// The support vector machine in a Krein space (Loosli, Canu and Ong, 2016): solve the dual on the flipped spectrum,
// then flip the coefficients back, so that new items are classified with the unmodified kernel. Each pair of classes
// has a machine, and they vote.
import { InputError } from '../../core/errors.ts';
import type { Matrix } from '../../core/matrix.ts';
import { repairSpectrum } from '../../kernel/spectrum.ts';
import type { EstimatorDefinition } from '../definition.ts';
import { kernelUnit, rowOf, submatrix } from '../matrices.ts';
import type { Labels } from '../observations.ts';
import { MACHINE_OPTIONS, type RidgeOptions } from './ridge.ts';
import { DualSolver } from './smo.ts';

export interface Svm {
  /** The class of each training item. */
  readonly codes: Int32Array;
  /** `weights[c][j]` is item j's coefficient in the machine between its own class and class c. */
  readonly weights: readonly Float64Array[];
  /** `offsets[a][b]`, for b < a, belongs to the machine that is positive for a and negative for b. */
  readonly offsets: readonly Float64Array[];
}

/** Items in the two largest classes, which share a machine: when the SVM is one of the choices, and when asked for. */
const MOST_ITEMS_UNASKED = 600;
const MOST_ITEMS = 3000;

export const kreinSvm: EstimatorDefinition<'krein-svm', Svm> = {
  name: 'krein-svm',
  uses: 'machine',
  options: MACHINE_OPTIONS,
  stored: { codes: 'integers', weights: ['floats'], offsets: ['floats'] },
  check({ classes }) {
    if (!classes) throw new InputError('krein-svm classifies, but the target is numeric');
    const items = largestPair(classes);
    if (items <= MOST_ITEMS) return;
    throw new InputError(`krein-svm takes at most ${MOST_ITEMS} items in two classes, not ${items}; use krein-ridge`);
  },
  triedUnasked: ({ classes }) => classes !== undefined && largestPair(classes) <= MOST_ITEMS_UNASKED,
  settings: ({ regularisation }) => (regularisation ? [regularisation] : [10, 1, 0.1, 0.01, 1e-3, 1e-4]),
  warmStarts: true,
  fit({ items, references, data }, bandwidth, regularisations) {
    const { codes, levels } = data.classes as Labels;
    const own = items.map((item) => codes[item]);
    return fitSvm(references.gram(bandwidth), own, levels.length, { regularisations, spectrum: data.spectrum });
  },
  outputs: (svm, cross, bandwidth) => svmOutputs(svm, cross.gram(bandwidth)),
};

function largestPair({ levels, codes }: Labels): number {
  const sizes = new Int32Array(levels.length);
  for (const code of codes) sizes[code]++;
  const [first, second] = sizes.sort().reverse();
  return first + second;
}

/** One model for each λ, whose penalty C is 1/λ. The values of λ must fall, as each solution starts the next. */
export function fitSvm(gram: Matrix, codes: Int32Array, classCount: number, options: RidgeOptions): Svm[] {
  const { regularisations, spectrum } = options;
  const unit = kernelUnit(gram);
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
