import * as Plot from '@observablehq/plot';
import { pick } from '../core/options.ts';
import { type Channel, channelKey } from '../diagram/channel.ts';
import { barsOf, type Diagram } from '../diagram/diagram.ts';
import { type MetricOptions, optimalMatching } from '../distance/index.ts';
import { METRIC_OPTIONS } from '../distance/settings.ts';
import type { ChannelEffects } from '../pipeline/explain.ts';
import { type Dot, dotMark, pileCounts } from './dots.ts';
import {
  axis,
  COLOURS,
  checkFigureOptions,
  draw,
  extent,
  FAINT,
  type FigureOptions,
  INK,
  type PlotFrame,
  type Swatch,
  swatch,
} from './figure.ts';
import { brief } from './labels.ts';

export interface DiagramFigureOptions extends FigureOptions {
  /** Shades the bars that are alive at this filtration value. */
  readonly at?: number;
  /** Rings this bar, given as its birth and death. */
  readonly picked?: readonly number[];
  /** Diagrams whose bars the axes must also cover, so that several figures share one scale. */
  readonly alongside?: readonly Diagram[];
}

const MOST_LINKS = 2000;
/** The margin, as a share of the finite range, at whose edge essential bars are drawn. */
const ESSENTIAL_MARGIN = 0.1;

/** The square in which bars are drawn. */
class Plane {
  readonly #least: number;
  readonly #greatest: number;
  readonly #essential: boolean;

  constructor(diagrams: readonly Diagram[]) {
    const values = diagrams.flatMap((diagram) => barsOf(diagram).flat());
    const [least, greatest] = extent(values);
    const margin = ESSENTIAL_MARGIN * (greatest - least);
    this.#essential = values.includes(Infinity);
    this.#least = least - margin * (values.includes(-Infinity) ? 1 : 0.4);
    this.#greatest = greatest + margin * (this.#essential ? 1 : 0.4);
  }

  get span(): number {
    return this.#greatest - this.#least;
  }

  place(value: number): number {
    return Math.min(this.#greatest, Math.max(this.#least, value));
  }

  point([birth, death]: readonly number[]): { x: number; y: number } {
    return { x: this.place(birth), y: this.place(death) };
  }

  frame(marks: readonly Plot.Markish[]): Omit<PlotFrame, 'title'> {
    const domain = [this.#least, this.#greatest] as const;
    const top = [this.#greatest];
    const infinity = [
      Plot.ruleY(top, { stroke: FAINT, strokeDasharray: '3 3' }),
      Plot.text(top, { y: top, text: ['∞'], frameAnchor: 'right', dx: 12, fontSize: 14 }),
    ];
    return {
      aspect: 1,
      x: axis('birth', domain, 0),
      y: axis('death', domain, 0),
      marks: [
        Plot.line(domain, { x: domain, y: domain, stroke: FAINT, strokeWidth: 1 }),
        this.#essential ? infinity : null,
        ...marks,
      ],
    };
  }
}

/** A persistence diagram, with a shape and a colour for each homology dimension. */
export function diagramFigure(diagram: Diagram, options: DiagramFigureOptions = {}): string {
  checkFigureOptions('diagramFigure', options, ['at', 'picked', 'alongside']);
  const plane = new Plane([diagram, ...(options.alongside ?? [])]);
  const areNamed = diagram.bars.some(({ channel }) => channel);
  const styles = diagram.bars.map((list, k) => {
    const count = `${list.points.length / 2} bar${list.points.length === 2 ? '' : 's'}`;
    return swatch([channelKey(list), count].filter(Boolean).join(': '), areNamed ? k : (list.dimension ?? 0));
  });
  const dots = diagram.bars
    .flatMap((bars, layer) => barsOf({ name: '', bars: [bars] }).map((bar) => ({ bar, style: styles[layer] })))
    .map(
      ({ bar, style }, i): Dot => ({
        ...style,
        ...plane.point(bar),
        name: `bar ${i + 1}: ${bar.map(brief).join(' to ')}`,
      }),
    );
  const { at } = options;
  const alive = at !== undefined && plane.place(at) === at ? [at] : [];
  const shade = Plot.rect(alive, {
    x1: plane.place(-Infinity),
    x2: alive,
    y1: alive,
    y2: plane.place(Infinity),
    fill: COLOURS[4],
    fillOpacity: 0.18,
  });
  const piles = pileCounts(dots, plane.span);
  const ring = options.picked && Plot.dot([plane.point(options.picked)], { x: 'x', y: 'y', r: 8, stroke: INK });
  return draw(options, {
    title: diagram.name,
    legend: styles,
    notes: [piles.note],
    ...plane.frame([shade, dotMark(dots, 3.5), piles.mark, ring]),
  });
}

/** A channel's training bars, red where they raise a prediction and blue where they lower it. */
export function effectsFigure({ channel, weight, bars }: ChannelEffects, options: FigureOptions): string {
  const points = Float64Array.from(bars.flatMap(({ birth, death }) => [birth, death]));
  const plane = new Plane([{ name: channel, bars: [{ dimension: null, points }] }]);
  const reach = bars.reduce((most, { effect }) => Math.max(most, Math.abs(effect)), 0) || 1;
  const ramp = Plot.scale({
    color: { type: 'linear', domain: [-reach, 0, reach], range: [COLOURS[0], '#c8ccd2', '#c81e2d'] },
  });
  const style = (effect: number): Swatch => swatch(brief(effect), 0, ramp.apply(effect));
  const dots = bars
    .toSorted((a, b) => Math.abs(a.effect) - Math.abs(b.effect))
    .map(({ birth, death, effect }) => ({ ...style(effect), ...plane.point([birth, death]) }));
  return draw(options, {
    title: `${channel}: ${Math.round(100 * weight)}% of the weight`,
    legend: [-reach, 0, reach].map(style),
    legendTitle: 'a bar adds',
    ...plane.frame([dotMark(dots)]),
  });
}

/** Two diagrams, with a line between each two bars that their optimal matching pairs. */
export function matchingFigure(a: Diagram, b: Diagram, options: FigureOptions & MetricOptions = {}): string {
  checkFigureOptions('matchingFigure', options, METRIC_OPTIONS);
  const { distance, matches } = optimalMatching(a, b, pick(options, METRIC_OPTIONS));
  const plane = new Plane([a, b]);
  const barAt = ({ bars }: Diagram, where: Channel, index: number): number[] | undefined => {
    const { points } = bars.find((list) => channelKey(list) === channelKey(where)) ?? bars[0];
    return index < 0 ? undefined : [points[2 * index], points[2 * index + 1]];
  };
  const links = matches.map((match) => {
    const [from, to] = [barAt(a, match, match.a), barAt(b, match, match.b)];
    const [birth, death] = from ?? (to as number[]);
    const onDiagonal = [(birth + death) / 2, (birth + death) / 2];
    const [start, end] = [plane.point(from ?? onDiagonal), plane.point(to ?? onDiagonal)];
    return { x1: start.x, y1: start.y, x2: end.x, y2: end.y, length: Math.hypot(end.x - start.x, end.y - start.y) };
  });
  const longest = links.sort((first, second) => second.length - first.length).slice(0, MOST_LINKS);
  const styles = [swatch(a.name, 0), { ...swatch(b.name, 1), open: true }];
  const [first, second] = [a, b].map((diagram, side) =>
    barsOf(diagram).map((bar) => ({ ...styles[side], ...plane.point(bar) })),
  );
  // The squares are open and wider than the dots, so a bar that both diagrams have shows as both.
  const marks = [dotMark(second, 5), dotMark(first)];
  const cut = links.length > MOST_LINKS ? `, ${MOST_LINKS} longest links` : '';
  return draw(options, {
    title:
      distance < Infinity
        ? `Optimal matching, distance ${brief(distance)}${cut}`
        : 'No matching: essential bars differ in number',
    legend: styles,
    notes: ['A line joins a bar to its partner, or to the diagonal.'],
    ...plane.frame([
      Plot.link(longest, { x1: 'x1', y1: 'y1', x2: 'x2', y2: 'y2', stroke: INK, strokeWidth: 0.8 }),
      ...marks,
    ]),
  });
}
