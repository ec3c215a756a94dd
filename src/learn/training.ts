import { InputError } from '../core/errors.ts';
import type { Repair } from '../kernel/spectrum.ts';
import { type Design, type Labels, take } from './observations.ts';
import { KernelBlock, type KernelSource } from './view.ts';

/** What is to be learnt, over all items. */
export interface LearningTask {
  /** The target, or a column of ones and zeros for each class. */
  readonly outputs: readonly Float64Array[];
  readonly classes?: Labels;
  readonly design: Design;
}

export interface LearningData extends LearningTask {
  /** Each item's column in the kernel matrices, or -1 if it is not a landmark. */
  readonly columnOf: Int32Array;
  readonly spectrum: Repair;
}

/** Training items, and their kernel values in one view. */
export class Training {
  readonly data: LearningData;
  /** The reference items come first. */
  readonly items: Int32Array;
  /** The reference items against themselves. */
  readonly references: KernelBlock;

  constructor(
    data: LearningData,
    source: KernelSource,
    items: Int32Array,
    mostReferences = Infinity,
    mostItems = Infinity,
  ) {
    const references = items
      .filter((item) => data.columnOf[item] >= 0)
      .slice(0, mostReferences)
      .sort();
    if (references.length === 0) throw new InputError('a training fold has no landmark; ask for more landmarks');
    const chosen = new Set(references);
    this.data = data;
    this.items = Int32Array.from([...chosen, ...items.filter((item) => !chosen.has(item))]).slice(0, mostItems);
    this.references = new KernelBlock(
      source,
      references,
      references.map((item) => data.columnOf[item]),
    );
  }

  /** In the order of `items`. */
  outputs(): Float64Array[] {
    return this.data.outputs.map((output) => take(output, this.items));
  }

  /** Other items against the reference items. */
  cross(items: Int32Array): KernelBlock {
    return new KernelBlock(this.references.source, items, this.references.columns);
  }
}
