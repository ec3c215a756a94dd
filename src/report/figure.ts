// What all figures share: one frame, with its title and legend inside the SVG so that a saved figure is complete.

import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { checkOptions } from '../core/options.ts';
import { serialise } from './markup.ts';

export interface FigureOptions {
  /** In pixels. Default: 360. */
  readonly width?: number;
  readonly title?: string;
}

export function checkFigureOptions(figure: string, options: FigureOptions, own: readonly string[] = []): void {
  checkOptions(figure, options, ['width', 'title', ...own]);
}

/** How one series is drawn. Series differ in shape as well as in colour. */
export interface Swatch {
  readonly label: string;
  readonly colour: string;
  readonly symbol: Plot.SymbolName;
}

export interface PlotFrame
  extends Omit<Plot.PlotOptions, 'title' | 'legend' | 'height' | 'marginTop' | 'marginBottom'> {
  readonly title: string;
  /** Height of the plotted area, as a share of its width. */
  readonly aspect: number;
  readonly legend?: readonly Swatch[];
  /** Room between the plotted area and the title, and between it and the legend. */
  readonly above?: number;
  readonly below?: number;
}

export const INK = '#1c2430';
export const FAINT = '#8a93a1';
/** The palette of Okabe and Ito, which stays distinct under colour blindness, less its faint yellow. */
export const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];
const SYMBOLS: readonly Plot.SymbolName[] = ['circle', 'square', 'triangle', 'diamond', 'cross', 'wye'];

const FONT_SIZE = 11;
const CHARACTER_WIDTH = 6.5;
const LINE = 16;
const TITLE_HEIGHT = 22;
const LEGEND_LEFT = 8;
const LONGEST_LABEL = 26;

// The same light DOM everywhere, since workers and servers have none of their own.
const { document } = parseHTML('<html></html>');

export function swatch(label: string, index: number, colour: string = COLOURS[index % COLOURS.length]): Swatch {
  return { label, colour, symbol: SYMBOLS[index % SYMBOLS.length] };
}

/** Three significant digits. */
export function brief(value: number): string {
  if (!Number.isFinite(value)) return '∞';
  const size = Math.abs(value);
  return size !== 0 && (size < 1e-4 || size >= 1e6) ? value.toExponential(2) : String(Number(value.toPrecision(3)));
}

export function shorten(text: string, most: number = LONGEST_LABEL): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/** The least and the greatest finite value, moved apart if they are equal. */
export function extent(values: Iterable<number>): [number, number] {
  let [least, greatest] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
  }
  if (least > greatest) return [0, 1];
  const margin = least === greatest ? Math.abs(least) / 10 || 1 : 0;
  return [least - margin, greatest + margin];
}

/** An axis whose labels stay short at any scale. */
export function axis(label: string, [least, greatest]: readonly [number, number], inset = 8): Plot.ScaleOptions {
  const size = Math.max(-least, greatest);
  const tickFormat = size < 1e-3 || size >= 1e6 ? '~e' : '.10~f';
  return {
    label: shorten(label, 40),
    domain: [least, greatest],
    inset,
    ticks: 5,
    tickFormat,
    labelAnchor: 'center',
    labelArrow: 'none',
  };
}

/** Draws a plot as the text of an SVG file. */
export function draw(options: FigureOptions, frame: PlotFrame): string {
  const { width = 360, title = frame.title } = options;
  const {
    title: _title,
    aspect,
    legend = [],
    above = 6,
    below = 38,
    marginLeft = 54,
    marginRight = 14,
    ...plot
  } = frame;
  const plotBottom = TITLE_HEIGHT + above + Math.round(aspect * (width - marginLeft - marginRight));
  const entries = layOut(legend, width, plotBottom + below + LINE / 2 + 2);
  const height = Math.max(plotBottom + below, (entries.at(-1)?.y ?? 0) + LINE / 2);
  const inPixels = (field: string, offset = 0): Plot.ChannelValueSpec => ({
    value: (entry: Record<string, number>) => entry[field] + offset,
    scale: null,
  });
  const svg = Plot.plot({
    ...plot,
    document,
    width,
    height,
    marginLeft,
    marginRight,
    marginTop: TITLE_HEIGHT + above,
    marginBottom: height - plotBottom,
    x: { labelOffset: below - 3, ...plot.x },
    symbol: { domain: SYMBOLS, range: SYMBOLS },
    ariaLabel: title,
    marks: [
      ...(plot.marks ?? []),
      Plot.text([{ x: 2, y: 10 }], {
        x: inPixels('x'),
        y: inPixels('y'),
        text: () => shorten(title, Math.floor(width / CHARACTER_WIDTH)),
        textAnchor: 'start',
        fontSize: 12,
        fontWeight: 600,
      }),
      Plot.dot(entries, { x: inPixels('x'), y: inPixels('y'), ...SWATCH_CHANNELS, r: 3.5 }),
      Plot.text(entries, { x: inPixels('x', 9), y: inPixels('y'), text: 'label', textAnchor: 'start' }),
    ],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  svg.setAttribute('style', `background: white; color: ${INK}; font-size: ${FONT_SIZE}px`);
  svg.setAttribute('role', 'img');
  return serialise(svg);
}

/** Draws data that have the fields of a swatch. */
export const SWATCH_CHANNELS = {
  fill: { value: 'colour', scale: null },
  symbol: 'symbol',
} as const;

function layOut(legend: readonly Swatch[], right: number, top: number): (Swatch & { x: number; y: number })[] {
  let [x, y] = [LEGEND_LEFT, top];
  return legend.map((entry) => {
    const label = shorten(entry.label);
    const width = 14 + CHARACTER_WIDTH * label.length;
    if (x + width > right && x > LEGEND_LEFT) [x, y] = [LEGEND_LEFT, y + LINE];
    const placed = { ...entry, label, x, y };
    x += width + 8;
    return placed;
  });
}
