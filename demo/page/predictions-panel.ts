import type { Prediction, SummaryBlock } from 'topokernel';
import { count } from '../words.ts';
import type { DownloadName } from '../worker/downloads.ts';
import { byId, element, table } from './dom.ts';
import { update, watch } from './state.ts';

const MOST_ROWS = 2000;

/** Writes numbers to one place, fine enough to show the narrowest interval or else the spread of the predictions. */
function formatter(rows: readonly Prediction[]): (value?: number | string) => string {
  const values = rows.map(({ prediction }) => Number(prediction));
  const widths = rows.map(({ lower = 0, upper = 0 }) => upper - lower).filter((width) => width > 0);
  const scale =
    widths.length > 0
      ? Math.min(...widths)
      : Math.max(...values) - Math.min(...values) || Math.abs(values[0]) / 1e4 || 1;
  const decimals = Math.max(0, 2 - Math.floor(Math.log10(scale)));
  return (value = '') =>
    typeof value === 'string' ? value : decimals > 9 ? value.toPrecision(6) : value.toFixed(decimals);
}

function blockOf(block: SummaryBlock): HTMLElement {
  if (typeof block === 'string') return element('p', {}, block);
  const withError = (cell: string): Node => {
    const [value, error = ''] = cell.split(/(?= ± )/);
    return element('span', {}, value, element('small', {}, error));
  };
  const rows = block.rows.map((row) => row.map(withError));
  return table(rows, [...block.rows[0].keys()].slice(block.textColumns));
}

watch(
  ({ predictions }) => [predictions?.view],
  (view) => {
    if (!view) return;
    const { rows: all, score, downloads } = view;
    byId('test-score').replaceChildren(...score.map(blockOf));
    for (const button of byId('predictions').querySelectorAll<HTMLElement>('[data-download]')) {
      button.hidden = !downloads.includes(button.dataset.download as DownloadName);
    }
    const shown = all.slice(0, MOST_ROWS);
    const format = formatter(shown);
    const bounds = typeof shown[0]?.prediction === 'number' ? (['lower', 'upper'] as const) : [];
    const rows = shown.map((row) => {
      const onclick = (): void => {
        update({ item: row.name });
        byId('shapes').scrollIntoView({ block: 'nearest' });
      };
      return [
        element('button', { type: 'button', className: 'link', onclick }, row.name),
        format(row.prediction),
        ...bounds.map((bound) => format(row[bound])),
        ...(row.probabilities ? [row.probabilities[row.prediction].toFixed(2)] : []),
        row.inDomain ? 'yes' : 'no',
        row.nearest ?? '',
      ];
    });
    const header = [
      'name',
      'prediction',
      ...bounds,
      ...(shown[0].probabilities ? ['probability'] : []),
      'in domain',
      'nearest',
    ];
    byId('prediction-table').replaceChildren(table([header, ...rows], bounds.length > 0 ? [1, 2, 3] : []));
    byId('prediction-rest').textContent =
      all.length > MOST_ROWS ? `Showing the first ${count(MOST_ROWS)}. The download has all ${count(all.length)}.` : '';
  },
);
