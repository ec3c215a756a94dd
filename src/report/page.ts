import { listOf } from '../core/text.ts';
import { channelKey } from '../diagram/channel.ts';
import { describeFiltration } from '../diagram/filtration.ts';
import { commonFiltration } from '../diagram/select.ts';
import { distanceSettings } from '../distance/settings.ts';
import { indexOfLeast } from '../numeric/statistics.ts';
import type { Comparison } from '../pipeline/compare.ts';
import { type ClassComparison, comparisonTable } from '../pipeline/comparison-table.ts';
import { htmlDocument } from './document.ts';
import { element, tableMarkup } from './markup.ts';
import { type Figure, type Section, sectionsOf } from './sections.ts';

/** One self-contained HTML page with a comparison's table and figures. */
export async function reportHtml(comparison: Comparison): Promise<string> {
  const title = `Kernel regression of ${comparison.targetName ?? 'the target'}`;
  const sections = (await sectionsOf(comparison)).map(
    ({ heading, caption, figures }) =>
      `${element('h2', heading)}\n${element('p', caption)}\n<div class="figures">${figures.map(figureMarkup).join('\n')}</div>`,
  );
  const credit = 'Made by topokernel. The method is that of Padellini and Brutti, “Indefinite Topological Kernels”.';
  return htmlDocument(title, [
    element('p', describeData(comparison)),
    tableHtml(comparison),
    ...sections,
    element('p', credit),
  ]);
}

function figureMarkup({ svg, narrow }: Section['figures'][number]): string {
  return narrow ? `<div class="wide">${svg}</div><div class="narrow">${narrow}</div>` : svg;
}

/** The report's figures, each the text of an SVG file. */
export async function reportFigures(comparison: Comparison): Promise<Figure[]> {
  return (await sectionsOf(comparison)).flatMap(({ figures }) => figures.map(({ name, svg }) => ({ name, svg })));
}

/** A comparison's table and notes as HTML. The row with the least held-out error has the class `best`. */
export function tableHtml(comparison: Comparison | ClassComparison): string {
  const { columns, rows, notes } = comparisonTable(comparison);
  const ofClasses = 'classes' in comparison;
  const errors = ofClasses
    ? [...comparison.models, ...comparison.baselines].map(({ accuracy = 0 }) => 1 - accuracy)
    : [...comparison.models, ...comparison.baselines].map(({ looRss }) => looRss);
  // Classes have more scores, so each kernel is named once, above its rows.
  const body = ofClasses ? rows.map((row, i) => (row[0] === rows[i - 1]?.[0] ? row.with(0, '') : row)) : rows;
  const table = tableMarkup({ rows: [columns, ...body], headed: true, textColumns: 2 }, indexOfLeast(errors));
  const gloss = ofClasses ? [] : ['RSS is the residual sum of squares: the less, the better.'];
  return [table, ...[...gloss, ...notes].map((note) => element('p', note))].join('\n');
}

function describeData({ names, groups, groupName, diagrams, distances }: Comparison): string {
  const filtration = commonFiltration(diagrams);
  const channels = diagrams[0].bars.map(channelKey).filter(Boolean);
  const { metric, order, ground, directions, tolerance, essential } = distances?.settings ?? distanceSettings();
  const distance = [
    `${metric} distance`,
    order && `order ${order}`,
    ground && `ground norm ${ground === Infinity ? '∞' : ground}`,
    directions && `${directions} directions`,
    tolerance > 0 && `tolerance ${tolerance}`,
    essential !== 'keep' && `essential bars ${essential === 'drop' ? 'dropped' : `capped at ${essential}`}`,
  ];
  return [
    `${names.length} items${groups ? ` in ${new Set(groups).size} groups${groupName ? ` by ${groupName}` : ''}` : ''}`,
    filtration && `${describeFiltration(filtration)} filtration`,
    listOf(channels),
    distance.filter(Boolean).join(', '),
  ]
    .filter(Boolean)
    .join(' · ');
}
