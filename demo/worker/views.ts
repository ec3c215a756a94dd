// An analysis as the page shows it. Figures travel as SVG text, in which users' text is already escaped.
import {
  type Comparison,
  comparisonTable,
  type DistanceStats,
  fitSmoother,
  type GeodesicKernel,
  type SmootherFit,
} from 'topokernel';
import { curveFigure, fitFigure, matchingFigure, matrixFigure, tableHtml } from 'topokernel/report';
import type { Analysis } from './comparison.ts';

/** A place of the bandwidth slider. `model` indexes the comparison's models. */
export interface Tuning {
  readonly model: number;
  readonly bandwidth: number;
}

export interface TunableModel extends Tuning {
  readonly label: string;
  readonly looRss: number;
  readonly least: number;
  readonly greatest: number;
}

export interface Overview {
  /** The items as the matrix shows them. */
  readonly order: readonly number[];
  readonly matrix: string;
  readonly stats: DistanceStats;
  readonly webglEntries: number;
  readonly table?: string;
  /** Its figures and its models are in order of merit. */
  readonly regression?: { readonly fits: string; readonly models: readonly TunableModel[] };
}

export interface Tuned {
  readonly figures: string;
  readonly looRss: number;
}

/** A third of the page, or a phone's width, shows a figure of this width at about its own size. */
export const FIGURE = { width: 310 };
const SHOWN_FITS = 3;

export async function overviewOf(analysis: Analysis): Promise<Overview> {
  const { distances, dendrogram, labels, labelName, comparison, webglEntries } = analysis;
  const compared = comparison ?? analysis.classComparison;
  return {
    order: dendrogram.order,
    matrix: await matrixFigure(distances, {
      ...FIGURE,
      dendrogram,
      groups: labels,
      groupName: labelName,
      names: distances.rowNames,
      title: 'Distances, by complete linkage',
    }),
    stats: distances.stats,
    webglEntries,
    table: compared && tableHtml(compared),
    regression: comparison && {
      fits: comparison.models
        .toSorted((a, b) => a.looRss - b.looRss)
        .slice(0, SHOWN_FITS)
        .map((fit) => fitFigure(comparison, fit, FIGURE))
        .join(''),
      models: comparison.models
        .flatMap(({ kernel, bandwidth, looRss, curve: { bandwidths } }, index) => {
          const label = comparisonTable(comparison).rows[index].slice(0, 2).join(', ');
          const range = { least: bandwidths[0], greatest: bandwidths[bandwidths.length - 1] };
          const isGeodesic = kernel === 'gaussian' || kernel === 'laplacian';
          return isGeodesic ? [{ model: index, label, bandwidth, looRss, ...range }] : [];
        })
        .sort((a, b) => a.looRss - b.looRss),
    },
  };
}

/** Refits from the stored distances. */
export async function tune(analysis: Analysis, { model, bandwidth }: Tuning): Promise<Tuned> {
  const { distances, dendrogram, labels, labelName } = analysis;
  const comparison = analysis.comparison as Comparison;
  const best = comparison.models[model] as SmootherFit<GeodesicKernel>;
  const { targets, families } = comparison;
  const { covariates } = analysis;
  const groups = families ? undefined : comparison.groups;
  const fit = fitSmoother(distances, {
    targets,
    groups,
    families,
    covariates,
    kernel: best.kernel,
    model: best.model,
    bandwidth,
  });
  const figures = [
    await matrixFigure(distances, { ...FIGURE, dendrogram, groups: labels, groupName: labelName, kernel: fit }),
    curveFigure([{ ...fit, curve: best.curve }], FIGURE),
    fitFigure(comparison, fit, FIGURE),
  ];
  return { figures: figures.join(''), looRss: fit.looRss };
}

export function matchingOf({ diagrams, distances: { settings } }: Analysis, row: number, column: number): string {
  if (settings.metric === 'sliced') return '<p class="hint">The sliced distance has no one matching.</p>';
  return matchingFigure(diagrams[row], diagrams[column], { ...FIGURE, ...settings });
}
