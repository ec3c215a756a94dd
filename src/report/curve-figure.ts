import * as Plot from '@observablehq/plot';
import type { SmootherFit } from '../learn/selection/leave-one-out.ts';
import { MODEL_TITLES } from '../pipeline/comparison-table.ts';
import { dotMark } from './dots.ts';
import { axis, COLOURS, checkFigureOptions, draw, extent, type FigureOptions, swatch } from './figure.ts';

/** Leave-one-out error against bandwidth for fits of one kernel, with a dot at each fit's own bandwidth. */
export function curveFigure(fits: readonly SmootherFit[], options: FigureOptions = {}): string {
  checkFigureOptions('curveFigure', options);
  const styles = fits.map(({ model }) => swatch(MODEL_TITLES[model], Number(model === 'robinson')));
  const [least, greatest] = extent(fits.flatMap(({ curve, bandwidth }) => [...curve.bandwidths, bandwidth]));
  const errors = fits.flatMap(({ curve, looRss }) => [...curve.looRss, looRss]);
  const [lowest, highest] = extent(errors);
  // A spike must not flatten the part of the curve that matters.
  const top = Math.min(
    highest,
    Math.max(10 * lowest, ...fits.flatMap(({ curve, looRss }) => [looRss, curve.looRss.at(-1) ?? 0])),
  );
  const decades = Math.log10(greatest / least);
  const step = Math.ceil(decades / 5);
  const ticks = Array.from({ length: 6 }, (_, i) => Number(`1e${Math.ceil(Math.log10(least)) + i * step}`)).filter(
    (tick) => tick <= greatest,
  );
  return draw(options, {
    title: `${fits[0].kernel} kernel, error by bandwidth`,
    aspect: 1,
    legend: styles,
    notes: ['RSS is the residual sum of squares.'],
    grid: true,
    x: {
      ...axis('bandwidth', [least, greatest]),
      type: 'log',
      ticks,
      tickFormat: (tick: number) => (tick < 0.01 || tick > 1e3 ? tick.toExponential(0) : String(tick)),
    },
    y: axis('leave-one-out RSS', [0, 1.05 * top || 1], 0),
    marks: [
      fits.map(({ curve }, i) =>
        Plot.line(curve.bandwidths, {
          x: curve.bandwidths,
          y: curve.looRss.map((error) => Math.min(error, 1.05 * top)),
          stroke: styles[i].colour,
          strokeDasharray: styles[i].colour === COLOURS[0] ? undefined : '5 4',
        }),
      ),
      dotMark(
        fits.map(({ bandwidth, looRss }, i) => ({ ...styles[i], x: bandwidth, y: looRss })),
        5,
      ),
    ],
  });
}
