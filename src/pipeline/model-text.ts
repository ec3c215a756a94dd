import { alignTable, formatScore, wrap } from '../core/text.ts';
import { describeFiltration } from '../diagram/filtration.ts';
import { describeLinearPart } from './comparison-table.ts';
import type { Model, Score, Validation } from './model.ts';

/** What was chosen and how well it validates, for a terminal. */
export function modelText(model: Model): string {
  const { names, classes, estimator, kernel, filtration, references, targetName = 'Target' } = model;
  const homology = kernel.dimensions?.map((dimension) => `H${dimension}`).join(' + ');
  const diagrams = [filtration && describeFiltration(filtration), homology].filter(Boolean).join(', ');
  const settings = [
    estimator.model === 'knn' && `${estimator.neighbours} nearest`,
    model.regularisation && `regularisation ${formatScore(model.regularisation, 3)}`,
    kernel.repair && kernel.repair !== 'flip' && `${kernel.repair} repair`,
    references.length < names.length && `${references.length} landmarks`,
  ];
  const bandwidth = estimator.model === 'knn' ? '' : `, bandwidth ${formatScore(kernel.bandwidth, 3)}`;
  const choices = [
    ['model', [estimator.model, ...settings.filter(Boolean)].join(', ')],
    ['kernel', `${kernel.kernel}${bandwidth}`],
    ...(diagrams ? [['diagrams', diagrams]] : []),
    [
      'domain',
      `within ${formatScore(model.domain.radius, 3)} of a ${references.length < names.length ? 'landmark' : 'training diagram'}`,
    ],
  ];
  const validations = [model.validation, model.groupValidation ?? []].flat();
  const scores = [
    ['validation', 'predictor', ...(classes ? ['accuracy', 'errors'] : ['RSS', 'RMSE'])],
    ...validations.flatMap((validation) => scoreRows(validation, names.length)),
  ];
  const linearPart = estimator.model === 'robinson' && describeLinearPart(estimator);
  const paragraphs = [
    `${targetName} of ${names.length} items${classes ? ` in ${classes.length} classes` : ''}`,
    alignTable(choices, 2),
    alignTable(scores, 2),
    wrap(
      `Validation is nested (seed ${model.seed}): each fold chose its own model and settings without the items that score it.`,
    ),
    linearPart && wrap(linearPart),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}

function scoreRows(validation: Validation, count: number): string[][] {
  const cells = ({ rss, accuracy = 0 }: Score): string[] =>
    rss === undefined
      ? [`${(100 * accuracy).toFixed(1)}%`, String(Math.round((1 - accuracy) * count))]
      : [formatScore(rss), formatScore(Math.sqrt(rss / count), 3)];
  const { scheme, folds, baselines } = validation;
  const title = `${folds} folds${{ plain: '', stratified: ', stratified', group: ' of whole groups' }[scheme]}`;
  return [
    [title, 'this procedure', ...cells(validation)],
    ...baselines.map((baseline) => ['', baseline.name, ...cells(baseline)]),
  ];
}
