import { formatScore, listOf } from '../core/text.ts';
import { channelKey } from '../diagram/channel.ts';
import { describeFiltration } from '../diagram/filtration.ts';
import { estimatorDefinition, linearPartOf } from '../learn/estimator.ts';
import type { Term } from '../learn/mixture/terms.ts';
import { describeLinearPart, holdingOutNotes } from './comparison-table.ts';
import type { AnyModel, Validation } from './model.ts';
import { blocksText, confusionBlocks, type SummaryBlock, scoreCells, scoreHeadings } from './score-text.ts';

/** The bandwidth, unless the model has no use for one, or has many. */
export function usedBandwidth({ estimator, kernel }: AnyModel): number | undefined {
  if (estimator.model === 'mixture' || kernel.kernel === 'precomputed') return undefined;
  return estimatorDefinition(estimator.model).uses === 'ranks' ? undefined : kernel.bandwidth;
}

export interface KernelWeight {
  readonly kernel: string;
  /** A channel's key, or words for several. */
  readonly channel: string;
  /** Its share of all the weights. */
  readonly weight: number;
}

const KERNEL_TITLES: Record<Term['kind'], string> = {
  additive: 'additive',
  line: 'linear',
  features: 'Gaussian on features',
  covariates: 'Gaussian',
  gaussian: 'geodesic Gaussian',
  laplacian: 'geodesic Laplacian',
};

/** A mixture's weights, summed over widths and bandwidths, the greatest first. Other models have none. */
export function modelWeights({ estimator, references }: AnyModel): KernelWeight[] {
  if (estimator.model !== 'mixture') return [];
  const { basis, process, columns } = estimator;
  const lists = references[0].bars;
  const channelOf = ({ kind, channels }: Term): string => {
    const covariates = columns.length > 0 ? ['covariates'] : [];
    if (kind === 'line') return listOf([...(basis.elements.length > 0 ? ['element counts'] : []), ...covariates]);
    if (kind === 'covariates') return kind;
    if (channels.length === 1 || (kind !== 'features' && channels.length <= 3)) {
      return channels.map((k) => channelKey(lists[k])).join(' + ') || 'the diagram';
    }
    return channels.length === lists.length ? 'every channel' : kind === 'features' ? 'every H0' : 'several channels';
  };
  const total = process.weights.reduce((sum, weight) => sum + weight, 0);
  const sums = new Map<string, KernelWeight>();
  for (const [k, term] of basis.terms.entries()) {
    const [kernel, channel] = [KERNEL_TITLES[term.kind], channelOf(term)];
    const key = `${kernel}/${channel}`;
    sums.set(key, { kernel, channel, weight: (sums.get(key)?.weight ?? 0) + process.weights[k] / total });
  }
  return [...sums.values()].sort((a, b) => b.weight - a.weight);
}

const MOST_WEIGHTS_SHOWN = 8;
const LEAST_WEIGHT_SHOWN = 0.01;

function weightBlocks(model: AnyModel): SummaryBlock[] {
  const weights = modelWeights(model);
  const shown = weights.filter(({ weight }, k) => k < MOST_WEIGHTS_SHOWN && weight >= LEAST_WEIGHT_SHOWN);
  const rest = weights.slice(shown.length);
  const weight = rest.reduce((sum, other) => sum + other.weight, 0);
  const rows = [...shown, ...(rest.length > 0 ? [{ channel: `${rest.length} more`, kernel: '', weight }] : [])].map(
    ({ channel, kernel, weight }) => [
      channel,
      kernel,
      weight < LEAST_WEIGHT_SHOWN ? '<1%' : `${(100 * weight).toFixed(0)}%`,
    ],
  );
  return rows.length > 0 ? [{ rows: [['channel', 'kernel', 'weight'], ...rows], textColumns: 2, headed: true }] : [];
}

/** What was chosen and how well it validates, for a terminal. */
export function modelText(model: AnyModel): string {
  return blocksText(modelSummary(model));
}

/** The same, as paragraphs and tables. */
export function modelSummary(model: AnyModel): SummaryBlock[] {
  const { names, classes, estimator, nearTwins, targetName = 'Target' } = model;
  const byGroup = model.validation.scheme === 'group';
  const validations = [model.validation, (!byGroup && model.groupValidation) || []].flat();
  const scores = [
    ['validation', 'predictor', ...scoreHeadings(!!classes)],
    ...validations.flatMap((validation) => scoreRows(validation, names.length)),
  ];
  const linearPart = linearPartOf(estimator);
  const choice = estimator.model === 'mixture' ? 'learnt its own weights' : 'chose its own model and settings';
  const errors = model.validation.standardErrors ? ' After ± stands one standard error.' : '';
  const lacksGeodesic =
    estimator.model === 'mixture' &&
    !estimator.basis.periodic &&
    !estimator.basis.terms.some(({ kind }) => kind === 'gaussian');
  return [
    `${targetName} of ${names.length} items${classes ? ` in ${classes.length} classes` : ''}`,
    { rows: choiceRows(model), textColumns: 2, headed: false },
    ...weightBlocks(model),
    { rows: scores, textColumns: 2, headed: true },
    ...confusionBlocks(model.validation, classes),
    `Validation is nested (seed ${model.seed}): each fold ${choice} without the items that score it.${errors}`,
    ...holdingOutNotes({ ...model, byGroup }),
    nearTwins
      ? `The items are near twins in ${nearTwins} families, so each family was held out whole. If you know the families, name them as groups.`
      : '',
    lacksGeodesic ? 'The geodesic kernels were left out, as their distances would take too long or do not vary.' : '',
    linearPart ? describeLinearPart(linearPart) : '',
  ].filter(Boolean);
}

function choiceRows(model: AnyModel): string[][] {
  const { names, estimator, kernel, filtration, recipes, references, domain } = model;
  const mixture = estimator.model === 'mixture' ? estimator : undefined;
  const lists = mixture ? references[0].bars : [];
  const named = [...new Set(lists.flatMap(({ channel }) => channel?.split(':')[0] ?? []))];
  const homology = ((!mixture && kernel.channels) || kernel.dimensions?.map((dimension) => `H${dimension}`))?.join(
    ' + ',
  );
  const how = filtration && !recipes?.[0].channel && describeFiltration(filtration);
  const diagrams = [how, homology, named.length > 0 && `of ${listOf(named, 20)}`].filter(Boolean).join(', ');
  const covariates = domain.covariates.map(({ name }) => name);
  const settings = [
    mixture && `${mixture.basis.terms.length} kernels`,
    mixture?.process.total && 'as a sum over atoms',
    model.balance && 'classes balanced',
    'neighbours' in estimator && `${estimator.neighbours} nearest`,
    model.regularisation && `regularisation ${formatScore(model.regularisation, 3)}`,
    kernel.repair && kernel.repair !== 'flip' && `${kernel.repair} repair`,
    references.length < names.length && `${references.length} landmarks`,
    (mixture || model.line) && covariates.length > 0 && `after a line on ${listOf(covariates)}`,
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
  return [
    ['model', [estimator.model, ...settings.filter(Boolean)].join(', ')],
    ...(mixture ? [] : [['kernel', `${kernel.kernel}${bandwidth ? `, bandwidth ${formatScore(bandwidth, 3)}` : ''}`]]),
    ...(diagrams ? [['diagrams', diagrams]] : []),
    ['domain', `${reach} a ${reference}${mixture ? ' (further where the model is sure)' : ''}${elements}`],
  ];
}

function scoreRows(validation: Validation, count: number): string[][] {
  const { scheme, folds, baselines } = validation;
  const title = `${folds} folds${{ plain: '', stratified: ', stratified', group: ' of whole groups', given: ', as given' }[scheme]}`;
  return [
    [title, 'this procedure', ...scoreCells(validation, count)],
    ...baselines.map((baseline) => ['', baseline.name, ...scoreCells(baseline, count)]),
  ];
}
