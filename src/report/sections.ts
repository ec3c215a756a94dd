import type { Diagram } from '../diagram/diagram.ts';
import { distanceMatrix } from '../distance/index.ts';
import { classicalScaling, completeLinkage } from '../explore/index.ts';
import { bandwidthRange } from '../kernel/bandwidth.ts';
import { GEODESIC_KERNELS } from '../kernel/kernels/geodesic.ts';
import type { Comparison } from '../pipeline/compare.ts';
import { curveFigure } from './curve-figure.ts';
import { diagramFigure } from './diagram-figures.ts';
import { groupStyles } from './groups.ts';
import { fitFigure, scalingFigure, targetFigure } from './item-figures.ts';
import { dendrogramFigure, matrixFigure } from './matrix-figures.ts';

export interface Figure {
  /** Safe as a file name. It never comes from the data. */
  readonly name: string;
  readonly svg: string;
}

export interface Section {
  readonly heading: string;
  readonly caption: string;
  /** A wide figure also has a `narrow` form, for a phone. */
  readonly figures: readonly (Figure & { readonly narrow?: string })[];
}

const EXAMPLES = 6;
const WIDE = 736;

const drawn = new WeakMap<Comparison, Promise<Section[]>>();

/** The report's figures. They are drawn once, however many forms they are wanted in. */
export function sectionsOf(comparison: Comparison): Promise<Section[]> {
  const sections = drawn.get(comparison) ?? drawSections(comparison);
  drawn.set(comparison, sections);
  return sections;
}

async function drawSections(comparison: Comparison): Promise<Section[]> {
  const { names, groups, groupName, models } = comparison;
  const distances = comparison.distances ?? (await distanceMatrix(comparison.diagrams));
  const kernels = [...new Set(models.map(({ kernel }) => kernel))];
  const examples = examplesOf(comparison);
  const dendrogram = completeLinkage(distances);
  const median = bandwidthRange(distances).typical;
  const matrices = GEODESIC_KERNELS.map(async (kernel) => ({
    name: `matrix-${kernel}`,
    svg: await matrixFigure(distances, {
      dendrogram,
      groups,
      groupName,
      kernel: { kernel, bandwidth: kernel === 'gaussian' ? median ** 2 : median },
    }),
  }));
  const map = distances.values.includes(Infinity)
    ? []
    : [{ name: 'scaling', svg: scalingFigure(classicalScaling(distances), comparison) }];
  return [
    {
      heading: 'Observed against fitted',
      caption:
        'Each item is predicted from all the others, at the best bandwidth. A perfect model would put every dot on the line.',
      figures: models
        .toSorted((a, b) => a.model.localeCompare(b.model))
        .map((fit) => ({ name: `fit-${fit.kernel}-${fit.model}`, svg: fitFigure(comparison, fit) })),
    },
    {
      heading: 'Choice of bandwidth',
      caption:
        'The dots mark the bandwidths in the table. A narrow kernel predicts from the nearest item alone, and a wide one from the mean of all.',
      figures: kernels.map((kernel) => ({
        name: `bandwidth-${kernel}`,
        svg: curveFigure(models.filter((fit) => fit.kernel === kernel)),
      })),
    },
    {
      heading: 'Kernel matrices',
      caption:
        "Items are in the dendrogram's order. The bandwidth here is the median cost, which shows the block structure better than the fitted one.",
      figures: [...(await Promise.all(matrices)), ...map],
    },
    {
      heading: 'Clustering',
      caption: `Two clusters merge at the greatest distance between their items.${groups ? " The strip below shows each item's group." : ''}`,
      figures: [
        inTwoWidths('dendrogram', (width) => dendrogramFigure(dendrogram, { names, groups, groupName, width })),
      ],
    },
    {
      heading: 'Targets',
      caption: groups ? "A line marks each group's median." : 'How the targets are distributed.',
      figures: [inTwoWidths('targets', (width) => targetFigure(comparison, { width }))],
    },
    {
      heading: 'Diagrams',
      caption: `${examples.length} of the ${comparison.names.length} diagrams, on the same axes. The further a bar is from the diagonal, the longer its feature lasts.`,
      figures: examples.map((diagram, i) => ({
        name: `diagram-${i + 1}`,
        svg: diagramFigure(diagram, { alongside: examples }),
      })),
    },
  ];
}

function inTwoWidths(name: string, figure: (width?: number) => string): Section['figures'][number] {
  return { name, svg: figure(WIDE), narrow: figure() };
}

/** Diagrams spread over the groups if there are enough of those, and otherwise over the items. */
function examplesOf({ diagrams, groups = [] }: Comparison): Diagram[] {
  const spread = <Item>(items: readonly Item[]): Item[] => {
    const count = Math.min(EXAMPLES, items.length);
    return Array.from({ length: count }, (_, i) => items[Math.round((i * (items.length - 1)) / (count - 1))]);
  };
  const { levels } = groupStyles(groups);
  return levels.length > 2 ? spread(levels).map((level) => diagrams[groups.indexOf(level)]) : spread(diagrams);
}
