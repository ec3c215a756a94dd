// An analysis as the page shows it. Figures travel as SVG text, in which users' text is already escaped.
import {
  type Comparison,
  comparisonTable,
  type DistanceStats,
  fitSmoother,
  type GeodesicKernel,
  type SmootherFit,
} from 'topokernel';
import { curveFigure, fitFigure, matrixFigure, tableHtml } from 'topokernel/report';
import type { Analysis } from './analysis.ts';

/** A place of the bandwidth slider. `model` indexes the comparison's models. */
export interface Tuning {
  readonly model: number;
  readonly bandwidth: number;
}

export interface TunableModel extends Tuning {
  readonly label: string;
  readonly least: number;
  readonly greatest: number;
}

export interface Overview {
  readonly names: readonly string[];
  /** The items as the matrix shows them. */
  readonly order: readonly number[];
  readonly matrix: string;
  readonly stats: DistanceStats;
  readonly webglEntries: number;
  readonly hasTarget: boolean;
  readonly regression?: { readonly table: string; readonly fits: string; readonly models: readonly TunableModel[] };
}

export interface Tuned {
  readonly figures: string;
  readonly looRss: number;
}

export async function overviewOf(analysis: Analysis): Promise<Overview> {
  const { distances, dendrogram, labels, comparison, webglEntries } = analysis;
  return {
    names: distances.rowNames,
    order: dendrogram.order,
    matrix: await matrixFigure(distances, {
      dendrogram,
      groups: labels,
      title: 'Distances, clustered by complete linkage',
    }),
    stats: distances.stats,
    webglEntries,
    hasTarget: analysis.targets !== undefined,
    regression: comparison && {
      table: tableHtml(comparison),
      fits: comparison.models
        .filter(({ model }) => model === 'nadaraya-watson')
        .map((fit) => fitFigure(comparison, fit))
        .join(''),
      models: comparison.models.flatMap(({ kernel, bandwidth, curve: { bandwidths } }, index) => {
        const label = comparisonTable(comparison).rows[index].slice(0, 2).join(', ');
        const range = { least: bandwidths[0], greatest: bandwidths[bandwidths.length - 1] };
        return kernel === 'scale-space' ? [] : [{ model: index, label, bandwidth, ...range }];
      }),
    },
  };
}

/** Refits from the stored distances. */
export async function tune(analysis: Analysis, { model, bandwidth }: Tuning): Promise<Tuned> {
  const { distances, dendrogram, labels } = analysis;
  const comparison = analysis.comparison as Comparison;
  const best = comparison.models[model] as SmootherFit<GeodesicKernel>;
  const { targets, families } = comparison;
  const groups = families ? undefined : comparison.groups;
  const fit = fitSmoother(distances, { targets, groups, families, kernel: best.kernel, model: best.model, bandwidth });
  const figures = [
    await matrixFigure(distances, { dendrogram, groups: labels, kernel: fit }),
    curveFigure([{ ...fit, curve: best.curve }]),
    fitFigure(comparison, fit),
  ];
  return { figures: figures.join(''), looRss: fit.looRss };
}
