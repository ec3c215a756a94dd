import { alignTable, formatScore, listOf, wrap } from '../core/text.ts';
import { describeFiltration } from '../diagram/filtration.ts';
import { estimatorDefinition, linearPartOf } from '../learn/estimator.ts';
import { describeLinearPart, holdingOutNotes } from './comparison-table.ts';
import type { AnyModel, Score, Validation } from './model.ts';

/** The bandwidth, unless the model has no use for one. */
export function usedBandwidth({ estimator, kernel }: AnyModel): number | undefined {
  const unused = estimatorDefinition(estimator.model).uses === 'ranks' || kernel.kernel === 'precomputed';
  return unused ? undefined : kernel.bandwidth;
}

/** What was chosen and how well it validates, for a terminal. */
export function modelText(model: AnyModel): string {
  const { names, classes, estimator, kernel, filtration, references, domain, targetName = 'Target' } = model;
  const homology = (kernel.channels ?? kernel.dimensions?.map((dimension) => `H${dimension}`))?.join(' + ');
  const diagrams = [filtration && describeFiltration(filtration), homology].filter(Boolean).join(', ');
  const settings = [
    'neighbours' in estimator && `${estimator.neighbours} nearest`,
    model.regularisation && `regularisation ${formatScore(model.regularisation, 3)}`,
    kernel.repair && kernel.repair !== 'flip' && `${kernel.repair} repair`,
    references.length < names.length && `${references.length} landmarks`,
  ];
  const bandwidth = usedBandwidth(model);
  const reference =
    references.length < names.length ? 'landmark' : `training ${model.precomputed ? 'item' : 'diagram'}`;
  const greatest = model.precomputed?.greatest;
  const reach =
    greatest === undefined
      ? `within ${formatScore(domain.radius, 3)} of`
      : `a kernel value from ${formatScore(greatest - domain.radius, 3)} to ${formatScore(greatest, 3)} with`;
  const elements = domain.elements ? `, made of ${listOf(domain.elements.map(({ symbol }) => symbol))}` : '';
  const choices = [
    ['model', [estimator.model, ...settings.filter(Boolean)].join(', ')],
    ['kernel', `${kernel.kernel}${bandwidth ? `, bandwidth ${formatScore(bandwidth, 3)}` : ''}`],
    ...(diagrams ? [['diagrams', diagrams]] : []),
    ['domain', `${reach} a ${reference}${elements}`],
  ];
  const byGroup = model.validation.scheme === 'group';
  const validations = [model.validation, (!byGroup && model.groupValidation) || []].flat();
  const scores = [
    ['validation', 'predictor', ...(classes ? ['accuracy', 'errors'] : ['RSS', 'RMSE'])],
    ...validations.flatMap((validation) => scoreRows(validation, names.length)),
  ];
  const linearPart = linearPartOf(estimator);
  const paragraphs = [
    `${targetName} of ${names.length} items${classes ? ` in ${classes.length} classes` : ''}`,
    alignTable(choices, 2),
    alignTable(scores, 2),
    wrap(
      `Validation is nested (seed ${model.seed}): each fold chose its own model and settings without the items that score it.`,
    ),
    ...holdingOutNotes({ ...model, byGroup }).map(wrap),
    linearPart && wrap(describeLinearPart(linearPart)),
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
