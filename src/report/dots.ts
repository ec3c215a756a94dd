import * as Plot from '@observablehq/plot';
import { extent, type Swatch, swatchChannels } from './figure.ts';

export interface Dot extends Swatch {
  readonly x: number;
  readonly y: number;
  /** Shown on hover. */
  readonly name?: string;
}

const FEW_DOTS = 1000;
/** About the width of a small dot in a figure of the usual size. */
const CELLS_A_SIDE = 110;

/** A scatter of dots. Of very many, those that would be hidden under another are left out. */
export function dotMark(dots: readonly Dot[], radius = 3): Plot.Dot {
  const many = dots.length > FEW_DOTS;
  return Plot.dot(many ? uncovered(dots) : dots, {
    x: 'x',
    y: 'y',
    ...swatchChannels(dots),
    r: many ? radius * 0.65 : radius,
    fillOpacity: 0.75,
    title: 'name',
  });
}

function uncovered(dots: readonly Dot[]): Dot[] {
  const [left, right] = extent(dots.map(({ x }) => x));
  const [bottom, top] = extent(dots.map(({ y }) => y));
  const cell = ({ x, y }: Dot): number =>
    Math.round((CELLS_A_SIDE * (x - left)) / (right - left)) * (CELLS_A_SIDE + 1) +
    Math.round((CELLS_A_SIDE * (y - bottom)) / (top - bottom));
  return [...new Map(dots.map((dot) => [cell(dot), dot])).values()];
}

/** Writes how many bars lie in each isolated pile, as a symmetric molecule's do. `span` is the length of both axes. */
export function pileCounts(dots: readonly Dot[], span: number): { mark: Plot.Text; note?: string } {
  const piles: { x: number; y: number; count: number }[] = [];
  const within = (a: { x: number; y: number }, b: typeof a, share: number): boolean =>
    Math.hypot(a.x - b.x, a.y - b.y) < share * span;
  for (const dot of dots.length > FEW_DOTS ? [] : dots) {
    const pile = piles.find((other) => within(other, dot, 0.05));
    if (pile) pile.count++;
    else piles.push({ x: dot.x, y: dot.y, count: 1 });
  }
  const clear = piles.filter(
    (pile) => pile.count > 2 && !piles.some((other) => other !== pile && within(other, pile, 0.08)),
  );
  return {
    mark: Plot.text(clear, { x: 'x', y: 'y', text: ({ count }) => `×${count}`, textAnchor: 'start', dx: 10, dy: 2 }),
    note: clear[0] && `×${clear[0].count} means that ${clear[0].count} bars lie at or near that place.`,
  };
}
