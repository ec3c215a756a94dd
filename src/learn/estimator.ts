// The models behind one interface. Each gives one output for a regression, and one score a class for a classification.
import { InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import type { Repair } from '../kernel/spectrum.ts';
import { neighbourOutputs } from './estimators/neighbours.ts';
import { fitLandmarkRidge, fitRidge, type Ridge, ridgeOutputs } from './estimators/ridge.ts';
import { type PartiallyLinear, predictPartiallyLinear, Robinson } from './estimators/robinson.ts';
import { smooth } from './estimators/smooth.ts';
import { fitSvm, type Svm, svmOutputs } from './estimators/svm.ts';
import { type Design, type Labels, take, takeDesign } from './observations.ts';
import { Block, type Source } from './view.ts';

export const MODELS = ['krein-ridge', 'krein-svm', 'knn', 'nadaraya-watson', 'robinson'] as const;
export type ModelName = (typeof MODELS)[number];

/** A fitted model, as plain data. Its arrays run over its reference items. */
export type Estimator =
  | ({ readonly model: 'krein-ridge' } & Ridge)
  | ({ readonly model: 'krein-svm' } & Svm)
  | ({ readonly model: 'robinson' } & PartiallyLinear)
  | { readonly model: 'knn'; readonly neighbours: number; readonly outputs: readonly Float64Array[] }
  | { readonly model: 'nadaraya-watson'; readonly outputs: readonly Float64Array[] };

/** What is to be learnt, over all items. */
export interface Dataset {
  /** The target, or a column of ones and zeros for each class. */
  readonly outputs: readonly Float64Array[];
  readonly classes?: Labels;
  readonly design: Design;
  /** Each item's column in the kernel matrices, or -1 if it is not a landmark. */
  readonly columnOf: Int32Array;
  readonly spectrum: Repair;
}

/** Training items, and their kernel values in one view. */
export class Training {
  /** The reference items come first. */
  readonly items: Int32Array;
  /** The reference items against themselves. */
  readonly references: Block;
  readonly #data: Dataset;

  constructor(data: Dataset, source: Source, items: Int32Array, mostReferences = Infinity, mostItems = Infinity) {
    const references = items
      .filter((item) => data.columnOf[item] >= 0)
      .slice(0, mostReferences)
      .sort();
    if (references.length === 0) throw new InputError('a training fold has no landmark; ask for more landmarks');
    const chosen = new Set(references);
    this.items = Int32Array.from([...chosen, ...items.filter((item) => !chosen.has(item))]).slice(0, mostItems);
    this.references = new Block(
      source,
      references,
      references.map((item) => data.columnOf[item]),
    );
    this.#data = data;
  }

  /** Other items against the reference items. */
  cross(items: Int32Array): Block {
    return new Block(this.references.source, items, this.references.columns);
  }

  /** One estimator for each setting: a value of λ, or a number of neighbours. The smoothers have no setting. */
  fit(model: ModelName, bandwidth: number, settings: readonly number[]): Estimator[] {
    const { items, references } = this;
    const { classes, design, spectrum } = this.#data;
    const outputs = this.#data.outputs.map((output) => take(output, items));
    const options = { regularisations: settings, spectrum };
    switch (model) {
      case 'krein-ridge': {
        const gram = references.gram(bandwidth);
        const ridges =
          gram.rows === items.length
            ? fitRidge(gram, outputs, options)
            : fitLandmarkRidge(gram, gramSlices(this.cross(items), bandwidth), outputs, options);
        return ridges.map((ridge) => ({ model, ...ridge }));
      }
      case 'krein-svm': {
        const codes = items.map((item) => (classes as Labels).codes[item]);
        return fitSvm(references.gram(bandwidth), codes, outputs.length, options).map((svm) => ({ model, ...svm }));
      }
      case 'robinson': {
        const { costs, scale } = references.costs(bandwidth);
        const robinson = new Robinson(outputs[0], takeDesign(design, items));
        const [smoothed] = smooth(costs, robinson.columns, { bandwidth: scale, leaveOut: true });
        return [{ model, ...robinson.solve(smoothed).model }];
      }
      case 'knn':
        return settings.map((neighbours) => ({ model, neighbours, outputs }));
      case 'nadaraya-watson':
        return [{ model, outputs }];
    }
  }
}

function* gramSlices(block: Block, bandwidth: number): Generator<Matrix> {
  for (const slice of block.slices()) yield slice.gram(bandwidth);
}

/** The outputs at the rows of `cross`. A smoother or kNN gives NaN for an item with nothing at a finite distance. */
export function estimatorOutputs(
  estimator: Estimator,
  cross: Block,
  bandwidth: number,
  design: Design,
): Float64Array[] {
  switch (estimator.model) {
    case 'krein-ridge':
      return ridgeOutputs(estimator, cross.gram(bandwidth));
    case 'krein-svm':
      return svmOutputs(estimator, cross.gram(bandwidth));
    case 'knn':
      return neighbourOutputs(cross.nearest(estimator.neighbours), estimator.neighbours, estimator.outputs);
    case 'robinson': {
      const { costs, scale } = cross.costs(bandwidth);
      return [predictPartiallyLinear(estimator, costs, scale, takeDesign(design, cross.rows))];
    }
    case 'nadaraya-watson': {
      const { costs, scale } = cross.costs(bandwidth);
      const { rows, columns, values } = smooth(costs, { numbers: estimator.outputs }, { bandwidth: scale })[0].means;
      return estimator.outputs.map((_, c) => Float64Array.from({ length: rows }, (_, i) => values[i * columns + c]));
    }
  }
}

/** The target of a regression, or the code of the class with the highest score. */
export function decide(outputs: readonly Float64Array[]): Float64Array {
  if (outputs.length === 1) return outputs[0];
  return outputs[0].map((first, i) => {
    let best = 0;
    for (let c = 1; c < outputs.length; c++) if (outputs[c][i] > outputs[best][i]) best = c;
    return Number.isNaN(first) ? first : best;
  });
}
