// Figures with a dot for each item.

import * as Plot from '@observablehq/plot';
import type { Scaling } from '../explore/index.ts';
import type { SmootherFit } from '../learn/selection/leave-one-out.ts';
import type { Comparison } from '../pipeline/compare.ts';
import { MODEL_TITLES } from '../pipeline/comparison-table.ts';
import { dotMark } from './dots.ts';
import { axis, CHARACTER_WIDTH, checkFigureOptions, draw, extent, FAINT, type FigureOptions, INK } from './figure.ts';
import { groupStyles } from './groups.ts';
import { shortenApart } from './labels.ts';

/** The items of a regression. A `Comparison` has these fields. */
export type Observations = Pick<Comparison, 'names' | 'targets' | 'groups' | 'targetName' | 'groupName'>;

const BINS = 30;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Each item's target against its fit with that item left out. */
export function fitFigure(observations: Observations, fit: SmootherFit, options: FigureOptions = {}): string {
  checkFigureOptions('fitFigure', options);
  const title = `${fit.kernel} kernel, ${MODEL_TITLES[fit.model]}`;
  return observedFigure(observations, fit.looFitted, 'fitted, with the item left out', {
    ...options,
    title: options.title ?? title,
  });
}

/** Each item's target against a value that should equal it. */
export function observedFigure(
  { names, targets, groups, targetName = 'target', groupName }: Observations,
  fitted: Float64Array,
  label: string,
  options: FigureOptions & { readonly title: string },
): string {
  const styles = groupStyles(groups);
  const domain = extent([...targets, ...fitted]);
  return draw(options, {
    title: options.title,
    aspect: 1,
    legend: styles.legend,
    legendTitle: groupName,
    grid: true,
    x: axis(label, domain),
    y: axis(`observed ${targetName}`, domain),
    marks: [
      Plot.line(domain, { x: domain, y: domain, stroke: FAINT, strokeWidth: 1 }),
      dotMark(names.map((name, i) => ({ ...styles.of(i), name, x: fitted[i], y: targets[i] }))),
    ],
  });
}

/** The targets of each group, with a line at its median; with no groups, their histogram. */
export function targetFigure(observations: Observations, options: FigureOptions = {}): string {
  checkFigureOptions('targetFigure', options);
  const { names, targets, groups, targetName = 'target', groupName = 'group' } = observations;
  const styles = groupStyles(groups);
  const { width = 360 } = options;
  const aspect = width > 600 ? 0.3 : 0.95;
  if (!groups) {
    const [least, greatest] = extent(targets);
    const thresholds = Array.from({ length: BINS - 1 }, (_, i) => least + ((i + 1) * (greatest - least)) / BINS);
    const binning = Plot.binX({ y: 'count' }, { thresholds, domain: [least, greatest] });
    const bins = Plot.rectY(targets, { ...binning, fill: styles.of(0).colour });
    return draw(options, {
      title: targetName,
      aspect,
      x: axis(targetName, [least, greatest]),
      y: { label: 'items', labelAnchor: 'center', labelArrow: 'none' },
      marks: [bins],
    });
  }
  const places = new Map(styles.levels.map((level, place) => [level, place]));
  const centres = groups.map((group) => places.get(group) as number);
  // Multiples of the golden ratio spread the dots evenly, and the same way every time.
  const dots = names.map((name, i) => ({
    ...styles.of(i),
    name,
    x: centres[i] + 0.6 * (((i * GOLDEN_RATIO) % 1) - 0.5),
    y: targets[i],
  }));
  const labels = shortenApart(styles.levels, 12);
  const labelWidth = CHARACTER_WIDTH * labels.reduce((longest, { length }) => Math.max(longest, length), 1) + 10;
  const every = Math.ceil((places.size * labelWidth) / (width - 70));
  const medians = Plot.groupZ(
    { y: 'median', x1: 'first', x2: 'first' },
    { z: centres, y: targets, x1: centres.map((x) => x - 0.4), x2: centres.map((x) => x + 0.4) },
  );
  return draw(options, {
    title: `${targetName} by ${groupName}`,
    aspect,
    x: {
      ...axis(groupName, [-0.5, places.size - 0.5], 0),
      ticks: [...places.values()].filter((place) => place % every === 0),
      tickFormat: (place: number) => labels[place],
    },
    y: { ...axis(targetName, extent(targets)), grid: true },
    marks: [dotMark(dots), Plot.ruleY(dots, { ...medians, stroke: INK, strokeWidth: 1.5 })],
  });
}

/** The first two axes of a scaling, at equal scales. */
export function scalingFigure(
  { coordinates }: Scaling,
  { names, groups, groupName }: Pick<Observations, 'names' | 'groups' | 'groupName'>,
  options: FigureOptions = {},
): string {
  checkFigureOptions('scalingFigure', options);
  const styles = groupStyles(groups);
  const { columns, values } = coordinates;
  const dots = names.map((name, i) => ({
    ...styles.of(i),
    name,
    x: values[i * columns],
    y: columns > 1 ? values[i * columns + 1] : 0,
  }));
  const ranges = [extent(dots.map(({ x }) => x)), extent(dots.map(({ y }) => y))];
  const reach = Math.max(...ranges.map(([least, greatest]) => greatest - least)) / 2;
  const [x, y] = ranges.map(([least, greatest], k) =>
    axis(`axis ${k + 1}`, [(least + greatest) / 2 - reach, (least + greatest) / 2 + reach]),
  );
  return draw(options, {
    title: 'Classical scaling of the distances',
    aspect: 1,
    legend: styles.legend,
    legendTitle: groupName,
    x,
    y,
    marks: [dotMark(dots)],
  });
}
