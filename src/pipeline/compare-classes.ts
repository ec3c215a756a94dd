// `compare` for a target of classes: each kernel under a smoother and a machine, on the same nested folds.
import type { Context } from '../compute/context.ts';
import { pick } from '../core/options.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { PREDICTOR_OPTIONS } from '../learn/observations.ts';
import type { CompareOptions } from './compare.ts';
import { type ClassComparison, holdingOutNotes } from './comparison-table.ts';
import { fitItems } from './fit-items.ts';
import { planFit } from './fit-plan.ts';
import type { ItemSet } from './item-set.ts';
import type { AnyModel } from './model.ts';

export async function compareClasses(
  context: Context,
  items: ItemSet,
  options: CompareOptions<readonly string[]>,
  diagrams?: readonly Diagram[],
): Promise<ClassComparison> {
  const { names } = items;
  const given = { ...pick(options, [...PREDICTOR_OPTIONS, 'validation']), targets: options.targets };
  // Every row needs all the items as its columns.
  const settings = [{ model: 'nadaraya-watson' }, { model: 'krein-ridge', landmarks: names.length }] as const;
  const plans = settings.map((own) => planFit(names, { ...given, ...own }));
  const fitted: AnyModel[] = [];
  // The table shows what a warning about one row would say.
  const quietly = { ...context, onWarning: (): void => {} };
  for (const candidate of await items.candidates()) {
    for (const plan of plans) fitted.push(await fitItems(quietly, items, plan, given, diagrams, [candidate]));
  }
  const [{ classes = [], validation, repeats, families }] = fitted;
  return {
    names,
    classes,
    targetName: options.targetName,
    models: fitted.map(({ kernel: { kernel, bandwidth }, estimator: { model }, validation: score }) => ({
      kernel,
      model,
      bandwidth,
      ...pick(score, ['accuracy', 'balancedAccuracy', 'auc', 'confusion', 'standardErrors']),
    })),
    baselines: validation.baselines,
    notes: [
      `Scores are nested, on ${validation.folds} folds${validation.scheme === 'group' ? ' of whole groups' : ''}. After ± stands one standard error.`,
      ...holdingOutNotes({ repeats, families, byGroup: validation.scheme === 'group' }),
    ],
  };
}
