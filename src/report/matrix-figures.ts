import * as Plot from '@observablehq/plot';
import type { Matrix } from '../core/matrix.ts';
import type { Dendrogram } from '../explore/index.ts';
import { type GeodesicOptions, gramFromDistances } from '../kernel/kernels/geodesic.ts';
import { submatrix } from '../learn/matrices.ts';
import { axis, CHARACTER_WIDTH, checkFigureOptions, draw, extent, type FigureOptions, INK } from './figure.ts';
import { type GroupStyles, groupStyles } from './groups.ts';
import { brief, shortenApart } from './labels.ts';
import { pngUrl } from './png.ts';

export interface MatrixFigureOptions extends FigureOptions {
  /** Puts the items in its order. A matrix of distances has it drawn above. */
  readonly dendrogram?: Dendrogram;
  /** A label for each item, shown as a strip of colour. */
  readonly groups?: readonly string[];
  /** What the groups are, for the legend. */
  readonly groupName?: string;
  /** A name for each item. They are written under the figure if all have room. */
  readonly names?: readonly string[];
  /** Draws this kernel of the distances in their place. */
  readonly kernel?: Required<GeodesicOptions>;
}

/** Values to shade from 0 to `greatest`, with labels for some shares of that range. */
interface Shades {
  readonly values: Float64Array;
  readonly greatest: number;
  readonly scale: readonly { readonly share: number; readonly label: string }[];
}

/** A larger matrix is drawn from this many of its items, evenly spaced in the order shown. */
const MOST_CELLS = 720;
const SHADES = 254;
const [INFINITE, UNKNOWN] = [SHADES, SHADES + 1];
const STRIP = 7;
const INFINITE_COLOUR = '#9ad0f5';
/** The least room, in pixels, for a name written upwards. */
const NAME_PITCH = 10;
const LONGEST_NAME = 20;

const shadeOf = Plot.scale({ color: { type: 'linear', scheme: 'magma', domain: [0, SHADES - 1] } });
const PALETTE = Uint8Array.from(
  [...Array.from({ length: SHADES }, (_, shade) => shadeOf.apply(shade) as string), INFINITE_COLOUR, '#eef0f3'].flatMap(
    (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)),
  ),
);

/** The distances among some items as a heat map. Infinite ones are pale blue, and NaN, for one not yet known, grey. */
export async function matrixFigure(distances: Matrix, options: MatrixFigureOptions = {}): Promise<string> {
  checkFigureOptions('matrixFigure', options, ['dendrogram', 'groups', 'groupName', 'names', 'kernel']);
  const { dendrogram, kernel, width = 360 } = options;
  const size = distances.rows;
  const side = Math.min(size, MOST_CELLS);
  const shown = Int32Array.from({ length: side }, (_, cell) => {
    const position = Math.floor(((cell + 0.5) * size) / side);
    return dendrogram?.order[position] ?? position;
  });
  const sample = submatrix(distances, shown, shown);
  const { values, greatest, scale } = kernel ? kernelShades(sample, kernel) : distanceShades(sample);
  const pixels = toPixels(values, greatest);
  const styles = groupStyles(options.groups);
  const [marginLeft, marginRight] = [2, 64];
  const across = width - marginLeft - marginRight;
  const treeHeight = dendrogram && !kernel ? Math.round(across / 5) : 0;
  const stripHeight = options.groups ? STRIP + 2 : 0;
  const y = (pixelsAbove: number): number => (-pixelsAbove * size) / across;
  const ramp = Uint8Array.from({ length: SHADES }, (_, i) => SHADES - 1 - i);
  const picture = {
    preserveAspectRatio: 'none',
    imageRendering: side < across / 2 ? 'pixelated' : 'auto',
    height: across,
  };
  const ticks = scale.map(({ share, label }) => ({ y: size * (1 - share), label }));
  const names = leafNames(shown, options.names, across, 4);
  return draw(options, {
    title: kernel ? `${kernel.kernel} kernel, bandwidth ${brief(kernel.bandwidth)}` : 'Distances',
    aspect: 1,
    above: treeHeight + stripHeight + 6,
    below: 8 + names.height,
    marginLeft,
    marginRight,
    legend: styles.legend,
    legendTitle: options.groupName,
    notes: [pixels.includes(INFINITE) && 'Pale blue is infinite: essential bars differ in number.'],
    x: { domain: [0, size], axis: null },
    y: { domain: [size, 0], axis: null },
    marks: [
      Plot.image([0], {
        ...picture,
        className: 'cells',
        src: await pngUrl(pixels, side, PALETTE),
        width: across,
        frameAnchor: 'middle',
      }),
      Plot.image([0], { ...picture, src: await pngUrl(ramp, 1, PALETTE), width: 8, frameAnchor: 'right', dx: 10 }),
      Plot.text(ticks, { y: 'y', text: 'label', frameAnchor: 'right', textAnchor: 'start', dx: 17 }),
      names.mark,
      options.groups && groupStrip(Array.from(shown), styles, size / side, y(2), y(2 + STRIP)),
      dendrogram && !kernel ? branches(dendrogram, (share) => y(stripHeight + 1 + share * treeHeight)) : null,
    ],
  });
}

/** A dendrogram with its heights, above a strip of the items' groups. */
export function dendrogramFigure(
  dendrogram: Dendrogram,
  options: FigureOptions & Pick<MatrixFigureOptions, 'groups' | 'groupName' | 'names'> = {},
): string {
  checkFigureOptions('dendrogramFigure', options, ['groups', 'groupName', 'names']);
  const styles = groupStyles(options.groups);
  const top = topHeight(dendrogram);
  const { order, merges } = dendrogram;
  const infinite = merges.at(-1)?.height === Infinity;
  const names = leafNames(order, options.names, (options.width ?? 360) - 80, options.groups ? 16 : 4);
  return draw(options, {
    title: `Complete linkage${infinite ? '; the top merges are at infinity' : ''}`,
    aspect: (options.width ?? 0) > 600 ? 0.3 : 0.95,
    below: 18 + names.height,
    legend: styles.legend,
    legendTitle: options.groupName,
    x: { domain: [0, order.length], axis: null, inset: 4 },
    y: axis('distance', [0, top], 0),
    marks: [
      branches(dendrogram, (share) => share * top),
      names.mark,
      options.groups && groupStrip(order, styles, 1, -0.01 * top, -0.04 * top),
    ],
  });
}

function toPixels(values: Float64Array, greatest: number): Uint8Array {
  const pixels = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    pixels[i] = value < Infinity ? ((SHADES - 1) * value) / greatest + 0.5 : value > 0 ? INFINITE : UNKNOWN;
  }
  return pixels;
}

function distanceShades({ values }: Matrix): Shades {
  let greatest = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > greatest && values[i] < Infinity) greatest = values[i];
  greatest ||= 1;
  return { values, greatest, scale: [0, 0.5, 1].map((share) => ({ share, label: brief(share * greatest) })) };
}

/**
 * In proportion, a narrow kernel would be black but for its diagonal. The shade 1 / √(1 - ln k) shows many decades, and
 * is the same scale at every bandwidth.
 */
function kernelShades(distances: Matrix, kernel: GeodesicOptions): Shades {
  const { values } = gramFromDistances(distances, { kernel: kernel.kernel, bandwidth: kernel.bandwidth });
  const shade = (value: number): number => 1 / Math.sqrt(1 - Math.log(value));
  const scale = ['0', '1e-20', '1e-4', '0.1', '0.5', '1'].map((label) => ({ share: shade(Number(label)), label }));
  for (let i = 0; i < values.length; i++) values[i] = shade(values[i]);
  return { values, greatest: 1, scale };
}

/** The items' names, written upwards from `gap` pixels below the plot, unless `across` pixels are too few for them. */
function leafNames(
  order: ArrayLike<number>,
  names: readonly string[] | undefined,
  across: number,
  gap: number,
): { mark?: Plot.Text; height: number } {
  if (!names || names.length * NAME_PITCH > across) return { height: 0 };
  const short = shortenApart(names, LONGEST_NAME);
  const labels = Array.from(order, (item) => short[item]);
  const x = labels.map((_, position) => position + 0.5);
  return {
    mark: Plot.text(labels, {
      x,
      text: labels,
      frameAnchor: 'bottom',
      lineAnchor: 'middle',
      textAnchor: 'end',
      rotate: -90,
      dy: gap,
    }),
    height: CHARACTER_WIDTH * Math.max(...labels.map(({ length }) => length)),
  };
}

function topHeight({ merges }: Dendrogram): number {
  const [, greatest] = extent([0, ...merges.map(({ height }) => height)]);
  return merges.at(-1)?.height === Infinity ? 1.15 * greatest : greatest;
}

/** All the branches as one broken line. `y` places a height that is given as a share of the top one. */
function branches(dendrogram: Dendrogram, y: (share: number) => number): Plot.Line {
  const top = topHeight(dendrogram);
  const tips: [number, number][] = [];
  for (const [position, item] of dendrogram.order.entries()) tips[item] = [position + 0.5, y(0)];
  const points = dendrogram.merges.flatMap(({ left, right, height }) => {
    const level = y(Math.min(1, height / top));
    tips.push([(tips[left][0] + tips[right][0]) / 2, level]);
    return [tips[left], [tips[left][0], level], [tips[right][0], level], tips[right], [Number.NaN, Number.NaN]];
  });
  return Plot.line(points, { stroke: INK, strokeWidth: dendrogram.order.length > 200 ? 0.6 : 1 });
}

/** One rectangle for each run of neighbouring items in the same group. */
function groupStrip(items: readonly number[], styles: GroupStyles, step: number, y1: number, y2: number): Plot.Rect {
  const starts = [...items.keys()].filter((i) => i === 0 || styles.of(items[i]) !== styles.of(items[i - 1]));
  const runs = starts.map((start, run) => ({
    ...styles.of(items[start]),
    x1: start * step,
    x2: (starts[run + 1] ?? items.length) * step,
  }));
  return Plot.rect(runs, {
    x1: 'x1',
    x2: 'x2',
    y1,
    y2,
    fill: { value: 'colour', scale: null },
    title: 'label',
    shapeRendering: 'crispEdges',
  });
}
