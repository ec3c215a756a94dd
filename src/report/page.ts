import { listOf } from '../core/text.ts';
import { channelKey } from '../diagram/channel.ts';
import { describeFiltration } from '../diagram/filtration.ts';
import { commonFiltration } from '../diagram/select.ts';
import { distanceSettings } from '../distance/settings.ts';
import { indexOfLeast } from '../numeric/statistics.ts';
import type { Comparison } from '../pipeline/compare.ts';
import { comparisonTable } from '../pipeline/comparison-table.ts';
import { element } from './markup.ts';
import style from './report.css?raw';
import { type Figure, sectionsOf } from './sections.ts';

/** The page runs no script and fetches nothing. */
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/** One self-contained HTML page with a comparison's table and figures. */
export async function reportHtml(comparison: Comparison): Promise<string> {
  const title = `Kernel regression of ${comparison.targetName ?? 'the target'}`;
  const sections = (await sectionsOf(comparison)).map(
    ({ heading, caption, figures }) =>
      `${element('h2', heading)}\n${element('p', caption)}\n<div class="figures">${figures.map(({ svg }) => svg).join('\n')}</div>`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
${element('title', title)}
<style>${style}</style>
${element('h1', title)}
${element('p', describeData(comparison))}
${tableHtml(comparison)}
${sections.join('\n')}
${element('p', 'Made by topokernel. The method is that of Padellini and Brutti, “Indefinite Topological Kernels”.')}
</html>
`;
}

/** The report's figures, each the text of an SVG file. */
export async function reportFigures(comparison: Comparison): Promise<Figure[]> {
  return (await sectionsOf(comparison)).flatMap(({ figures }) => figures);
}

/** A comparison's table and notes as HTML. The row with the least leave-one-out error has the class `best`. */
export function tableHtml(comparison: Comparison): string {
  const { columns, rows, notes } = comparisonTable(comparison);
  const best = indexOfLeast([...comparison.models, ...comparison.baselines].map(({ looRss }) => looRss));
  const cells = (tag: string, texts: readonly string[]): string => texts.map((text) => element(tag, text)).join('');
  const body = rows.map((row, i) => `<tr${i === best ? ' class="best"' : ''}>${cells('td', row)}</tr>`).join('\n');
  return `<div class="table" tabindex="0"><table><thead><tr>${cells('th', columns)}</tr></thead><tbody>${body}</tbody></table></div>\n${cells('p', notes)}`;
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
