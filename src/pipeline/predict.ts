import { COMPUTE_OPTIONS, type Context, withContext } from '../compute/context.ts';
import { checkOptions } from '../core/options.ts';
import { listOf } from '../core/text.ts';
import { checkCoverage, conformalRadius } from '../learn/conformal.ts';
import { decide } from '../learn/estimator.ts';
import { nearestColumns } from '../learn/matrices.ts';
import { checkReached, PREDICTOR_OPTIONS, takeDesign } from '../learn/observations.ts';
import { balanced, probabilitiesOf } from '../learn/probabilities.ts';
import { indices } from '../learn/view.ts';
import { DIAGRAM_OPTIONS, type Input } from './diagrams.ts';
import { whyOutside } from './domain.ts';
import type { AnyModel, Model } from './model.ts';
import { diagramItems, matrixItems, type NewItemOptions } from './new-items.ts';
import type { MatrixInput } from './precomputed.ts';

/** Filtration settings come from the model, and any that are given must agree with it. */
export interface PredictOptions extends NewItemOptions {
  /** The share of new targets that the intervals should hold. Default: 0.9. */
  readonly coverage?: number;
}

export interface Prediction {
  readonly name: string;
  /** A number, or a class. */
  readonly prediction: number | string;
  /** Each class's probability. */
  readonly probabilities?: Readonly<Record<string, number>>;
  /** The conformal interval of a regression. An item outside the domain has none. */
  readonly lower?: number;
  readonly upper?: number;
  /** Whether the item is as near the training items as they are to each other, and like them in all else. */
  readonly inDomain: boolean;
  readonly nearestDistance: number;
  /** The reference item at that distance, if it is finite. */
  readonly nearest?: string;
}

/**
 * Applies a model to raw data or diagrams or, if it was fitted to a precomputed matrix, to a matrix of new items (rows)
 * against the training items (columns). A model with covariates needs the new items' too.
 */
export function predict(
  model: AnyModel,
  inputs: readonly Input[] | MatrixInput,
  options: PredictOptions = {},
): Promise<Prediction[]> {
  return withContext(options, async (context) => {
    const { precomputed, classes, references, sharpness } = model;
    const forItems = precomputed ? COMPUTE_OPTIONS : DIAGRAM_OPTIONS;
    // With no target, `joinTargets` gives an empty list of them.
    const { targets } = options as { targets?: ArrayLike<unknown> };
    const given = targets?.length === 0 ? { ...options, targets: undefined } : options;
    checkOptions(precomputed ? 'predict on a matrix' : 'predict', given, [
      'coverage',
      ...PREDICTOR_OPTIONS,
      ...forItems,
    ]);
    const halfWidth = halfWidthOf(context, model, options.coverage);
    const items = precomputed
      ? matrixItems(context, model, precomputed, inputs as MatrixInput, options)
      : await diagramItems(context, model as Model, inputs as readonly Input[], options);
    const predictions: Prediction[] = [];
    const outside = new Map<string, string[]>();
    for await (const { outputs, distances, widths, confident } of items.batches()) {
      const rows = indices(distances.rows).map((row) => predictions.length + row);
      const design = takeDesign(items.design, rows);
      const scores = model.balance ? balanced(outputs, model.targets) : outputs;
      const values = decide(scores);
      const chances = sharpness === undefined ? undefined : probabilitiesOf(scores, sharpness);
      checkReached(rows[values.findIndex(Number.isNaN)] ?? -1, items.names);
      for (const [i, [column]] of nearestColumns(distances, 1).entries()) {
        const name = items.names[rows[i]];
        const nearestDistance = distances.values[i * distances.columns + column] ?? Infinity;
        const why = whyOutside(
          model,
          { ...items.traits?.[rows[i]], nearestDistance, confident: confident?.[i] },
          design,
          i,
        );
        const reach = why || halfWidth === undefined ? undefined : halfWidth * (widths?.[i] ?? 1);
        if (why && !outside.get(why)?.push(name)) outside.set(why, [name]);
        predictions.push({
          name,
          prediction: classes ? classes[values[i]] : values[i],
          inDomain: !why,
          nearestDistance,
          nearest: references[column]?.name,
          ...(reach !== undefined && { lower: values[i] - reach, upper: values[i] + reach }),
          ...(classes &&
            chances && { probabilities: Object.fromEntries(classes.map((label, c) => [label, chances[c][i]])) }),
        });
      }
    }
    if (outside.size > 0) context.onWarning(describeOutside(outside, predictions.length));
    return predictions;
  });
}

function halfWidthOf({ onWarning }: Context, model: AnyModel, asked: number | undefined): number | undefined {
  const coverage = checkCoverage(asked ?? 0.9);
  if (model.classes) {
    if (asked !== undefined) onWarning('coverage is not used, since a class has no interval');
    return undefined;
  }
  const widths = model.estimator.model === 'mixture' ? model.estimator.widths : undefined;
  const halfWidth = conformalRadius(model.targets, model.validation.predictions, coverage, widths);
  if (halfWidth === undefined)
    onWarning(`${model.names.length} training items are too few for intervals of coverage ${coverage}`);
  return halfWidth;
}

function describeOutside(namesByReason: ReadonlyMap<string, readonly string[]>, total: number): string {
  const count = [...namesByReason.values()].reduce((sum, { length }) => sum + length, 0);
  const reasons = [...namesByReason].slice(0, 4).map(([why, names]) => `${names.length} ${why} (${listOf(names, 4)})`);
  return `${count} of ${total} items are outside the training domain, where the validation score does not apply: ${reasons.join('; ')}`;
}
