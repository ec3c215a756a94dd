// What all figures share: one frame, with its title and legend inside the SVG so that a saved figure is complete.

import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { checkOptions } from '../core/options.ts';
import { roundTicks, shorten, shortenApart } from './labels.ts';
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
  /** Drawn as an outline. */
  readonly open?: boolean;
}

export interface PlotFrame
  extends Omit<Plot.PlotOptions, 'title' | 'legend' | 'height' | 'marginTop' | 'marginBottom'> {
  readonly title: string;
  /** Height of the plotted area, as a share of its width. */
  readonly aspect: number;
  readonly legend?: readonly Swatch[];
  /** What the legend's entries are, such as the name of a column. */
  readonly legendTitle?: string;
  /** Short lines under the legend, which explain marks that it does not. */
  readonly notes?: readonly (string | false | undefined)[];
  /** Room between the plotted area and the title, and between it and the legend. */
  readonly above?: number;
  readonly below?: number;
}

/** Follows the figure's text colour, which a dark page can change. */
export const INK = 'currentColor';
export const FAINT = '#8a93a1';
/** The palette of Okabe and Ito, which stays distinct under colour blindness, less its faint yellow. */
export const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', INK];
const SYMBOLS: readonly Plot.SymbolName[] = ['circle', 'square', 'triangle', 'diamond', 'cross', 'wye'];

const FONT_SIZE = 11;
export const CHARACTER_WIDTH = 6.5;
const LINE = 16;
const TITLE_HEIGHT = 22;
const LEGEND_LEFT = 8;
/** Room for the ticks and the title of a vertical axis, beside its labels. */
const AXIS_ROOM = 28;

// The same light DOM everywhere, since workers and servers have none of their own.
const { document } = parseHTML('<html></html>');

export function swatch(label: string, index: number, colour: string = COLOURS[index % COLOURS.length]): Swatch {
  return { label, colour, symbol: SYMBOLS[index % SYMBOLS.length] };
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

/** An axis, to which `draw` adds as many ticks as have room. */
export function axis(label: string, domain: readonly [number, number], inset = 8): Plot.ScaleOptions {
  return { label: shorten(label, 44), domain, inset, labelAnchor: 'center', labelArrow: 'none' };
}

/** Gives an axis round ticks, unless it has its own. Along `length` pixels their labels do not touch. */
function withTicks(scale: Plot.ScaleOptions = {}, length = Infinity): { scale: Plot.ScaleOptions; widest: number } {
  if (scale.axis === null || scale.ticks || !scale.domain) return { scale, widest: 0 };
  const domain = scale.domain as number[];
  for (let count = 5; ; count--) {
    const ticks = roundTicks(domain, count);
    const widest = CHARACTER_WIDTH * Math.max(0, ...Array.from(ticks.values(), (label) => label.length));
    const [first, second = Infinity] = ticks.keys();
    if (count === 1 || (length * (second - first)) / (domain[1] - domain[0]) > widest + 10) {
      return { scale: { ...scale, ticks: [...ticks.keys()], tickFormat: (tick: number) => ticks.get(tick) }, widest };
    }
  }
}

/** Draws a plot as the text of an SVG file. */
export function draw(options: FigureOptions, frame: PlotFrame): string {
  const { width = 360, title = frame.title } = options;
  const { title: _, aspect, legend = [], legendTitle, notes = [], above = 6, below = 38, ...plot } = frame;
  const y = withTicks(plot.y);
  const { marginLeft = Math.max(54, AXIS_ROOM + y.widest) } = plot;
  const x = withTicks(plot.x, width - marginLeft - 50);
  const { marginRight = Math.max(18, x.widest / 2) } = plot;
  const plotBottom = TITLE_HEIGHT + above + Math.round(aspect * (width - marginLeft - marginRight));
  const { entries, texts } = layOut({ legend, legendTitle, notes }, width, plotBottom + below + LINE / 2 + 2);
  const height = Math.max(plotBottom + below, (texts.at(-1)?.y ?? 0) + LINE / 2);
  const inPixels = { x: { value: 'x', scale: null }, y: { value: 'y', scale: null } };
  const svg = Plot.plot({
    ...plot,
    document,
    width,
    height,
    marginLeft,
    marginRight,
    marginTop: TITLE_HEIGHT + above,
    marginBottom: height - plotBottom,
    x: { labelOffset: below - 3, ...x.scale },
    y: { ...y.scale, label: y.scale.label && shorten(y.scale.label, Math.floor(plotBottom / CHARACTER_WIDTH)) },
    symbol: { domain: SYMBOLS, range: SYMBOLS },
    ariaLabel: title,
    marks: [
      ...(plot.marks ?? []),
      Plot.text([{ x: 2, y: 10 }], {
        ...inPixels,
        text: () => shorten(title, Math.floor(width / (CHARACTER_WIDTH + 0.5))),
        textAnchor: 'start',
        fontSize: 12,
        fontWeight: 600,
      }),
      Plot.dot(entries, { ...inPixels, ...swatchChannels(entries), r: 3.5 }),
      Plot.text(texts, { ...inPixels, text: 'label', textAnchor: 'start' }),
    ],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  svg.setAttribute('style', `background: white; color: #1c2430; font-size: ${FONT_SIZE}px`);
  svg.setAttribute('role', 'img');
  return serialise(svg);
}

/** The channels that draw data that have the fields of a swatch. */
export function swatchChannels(data: readonly Swatch[]): Plot.DotOptions {
  const colour = (when: boolean): Plot.ChannelValueSpec => ({
    value: ({ colour, open = false }: Swatch) => (open === when ? colour : 'none'),
    scale: null,
  });
  const outline = data.some(({ open }) => open) && { stroke: colour(true), strokeWidth: 1.2 };
  return { fill: colour(false), symbol: 'symbol', ...outline };
}

interface Placed {
  readonly label: string;
  readonly x: number;
  readonly y: number;
}

/** Places the legend's symbols, and all the text under a plot. */
function layOut(
  { legend = [], legendTitle, notes = [] }: Pick<PlotFrame, 'legend' | 'legendTitle' | 'notes'>,
  right: number,
  top: number,
): { entries: (Swatch & Placed)[]; texts: Placed[] } {
  const most = Math.floor((right - 3 * LEGEND_LEFT) / CHARACTER_WIDTH);
  const texts: Placed[] = [];
  let [x, y] = [LEGEND_LEFT, top];
  if (legendTitle && legend.length > 0) {
    texts.push({ label: `${shorten(legendTitle, most)}:`, x: 2, y });
    x += CHARACTER_WIDTH * texts[0].label.length + 4;
  }
  const names = legend.map(({ label }) => label);
  const entries = shortenApart(names, most).map((label, i) => {
    const width = 14 + CHARACTER_WIDTH * label.length;
    if (x + width > right && x > LEGEND_LEFT) [x, y] = [LEGEND_LEFT, y + LINE];
    const placed = { ...legend[i], x, y };
    texts.push({ label, x: x + 9, y });
    x += width + 8;
    return placed;
  });
  const lineOfWords = new RegExp(`\\S.{0,${most + 6}}(?= |$)`, 'g');
  const lines = notes.flatMap((note) => (note ? (note.match(lineOfWords) ?? []) : []));
  for (const label of lines) texts.push({ label, x: 2, y: (texts.at(-1)?.y ?? top - LINE) + LINE });
  return { entries, texts };
}
