// The options of reading and fitting, by topic, from which a form or a command's flags can be made.
import type { FormOption } from './core/options.ts';
import { FILTRATION_KINDS, FILTRATION_SETTING_OPTIONS } from './diagram/filtration.ts';
import { METRICS } from './distance/settings.ts';
import { readingOptions } from './io/options.ts';
import { kernelOwnOptions } from './kernel/own-options.ts';
import { KERNELS } from './kernel/settings.ts';
import { ESTIMATOR_OPTIONS, MODELS } from './learn/estimator.ts';
import { SCHEMES } from './learn/selection/folds.ts';

export type OptionGroup = 'reading' | 'table' | 'diagrams' | 'distances' | 'kernel' | 'model' | 'validation';

/** Each option's type and help. `reading` is for `parseFiles`, `table` for `parseTable`, and the rest for `fit`. */
export function optionGroups(): Record<OptionGroup, Record<string, FormOption>> {
  return {
    reading: readingOptions(),
    table: {
      nameColumn: { type: 'text', value: 'column', help: "the column of the items' names (default: name)" },
      namePattern: {
        type: 'text',
        value: 'pattern',
        help: 'make the names from several columns, as in c{size}-iso-{isomer}',
      },
      inOrder: { type: 'boolean', help: "the rows have no names, and are in the items' order" },
    },
    diagrams: {
      filtration: { type: FILTRATION_KINDS, value: 'kind', help: 'default: alpha for points in 2D or 3D, else rips' },
      dimensions: { type: 'words', value: 'list', help: 'homology dimensions, such as 1 or 0,1,2' },
      channels: { type: 'words', value: 'names', help: 'named channels, such as CO or CO/H1' },
      essential: { type: 'text', value: 'rule', help: 'keep or drop bars that never die, or end them at a number' },
      ...FILTRATION_SETTING_OPTIONS,
    },
    distances: {
      metric: { type: METRICS, help: 'default: wasserstein' },
      order: { type: 'number', value: 'q', help: 'the Wasserstein order (default: 2)' },
      ground: { type: 'number', value: 'norm', help: '1, 2 or inf (default: 2, and inf for bottleneck)' },
      tolerance: { type: 'number', value: 't', help: 'accept up to 1 + t times the distance (default: exact)' },
      directions: { type: 'whole', value: 'count', help: 'directions for sliced' },
    },
    kernel: {
      kernel: { type: 'words', value: 'names', help: `the kernels to choose from, among ${KERNELS.join(', ')}` },
      ...kernelOwnOptions(),
    },
    model: {
      model: { type: MODELS, help: 'the estimator' },
      elementCounts: {
        type: 'boolean',
        help: 'take the number of atoms of each element as covariates, as a mixture always does',
      },
      balance: { type: 'boolean', help: 'treat the classes as equally common' },
      bandwidth: { type: 'number', value: 'h', help: "the kernel's bandwidth" },
      ...ESTIMATOR_OPTIONS,
    },
    validation: {
      validation: {
        type: SCHEMES,
        value: 'scheme',
        help: 'default: group for families of near twins; else plain, or stratified for classes',
      },
      folds: { type: 'whole', value: 'count', help: 'outer folds (default: 10, or 5 beyond 1,000 items)' },
      seed: { type: 'whole', value: 'number', help: 'decides the folds and landmarks (default: 1)' },
    },
  };
}
