// One item beside its diagram.
import { barsOf, type Diagram } from 'topokernel';
import { diagramFigure } from 'topokernel/report';
import { count, rounded } from '../words.ts';
import { type Cloud, cloudOf, pointsOf } from './cloud.ts';
import { Complex, type Skeleton } from './complex.ts';
import { CORNERS, hasBalls, keyOf, type Pictured, type Why } from './pictured.ts';
import { FIGURE } from './views.ts';

/** What stays the same as an item's balls grow. Values are those of its filtration. */
export interface Outline {
  /** The slider's range and starting place. */
  readonly least: number;
  readonly greatest: number;
  readonly start: number;
  readonly valueName: string;
  /** The longest bars, or those with the greatest shares, each with its place in the diagram. */
  readonly bars: readonly { readonly bar: number; readonly label: string }[];
  readonly cloud?: Cloud;
  readonly why?: Why;
}

/** The item at one filtration value. */
export interface Frame extends Partial<Skeleton> {
  readonly diagram: string;
  /** A ball's radius among the cloud's points. */
  readonly radius: number;
  /** The cloud's points at which the picked bar is born, and those at which it dies. */
  readonly born: readonly number[];
  readonly dying: readonly number[];
  readonly note: string;
}

const MOST_POINTS = 1000;
const MOST_LISTED_BARS = 2000;

export class Shape {
  readonly outline: Outline;
  readonly #diagram: Diagram;
  readonly #notes: (string | false)[];
  /** Missing where balls would not show what the filtration does. */
  readonly #complex: Complex | undefined;
  readonly #unit: number = 1;
  /** The item's points that the cloud shows. Those that have balls come first. */
  readonly #shown: readonly number[] = [];

  constructor({ item, diagram, why }: Pictured) {
    const { kind, pointMetric = 'euclidean', subsample, elements, window } = diagram.filtration ?? {};
    const ofBalls = hasBalls(item, diagram);
    this.#diagram = diagram;
    this.outline = { ...rangeOf(diagram, ofBalls), bars: listedBars(diagram, why), why, valueName: 'Filtration value' };
    if (!('kind' in item) || item.kind !== 'points' || window) {
      this.#notes = ['This item has no points to draw.'];
      return;
    }
    const size = item.coordinates.length / item.dimension;
    const length = Math.min(size, MOST_POINTS);
    const sample = Array.from({ length }, (_, i) => Math.floor((i * size) / length));
    const isUsed = (i: number): boolean => !elements || elements.split(' ').includes(item.elements?.[i] ?? '');
    const used = sample.filter(isUsed);
    const shown = [...used, ...sample.filter((i) => !isUsed(i))];
    const points = pointsOf(item, shown);
    const { cloud, unit } = cloudOf(item, shown, points);
    const drawsBalls = ofBalls && pointMetric === 'euclidean' && !subsample;
    const { atoms } = why ?? {};
    this.#unit = unit;
    this.#shown = shown;
    this.#complex = drawsBalls ? new Complex(points.slice(0, used.length)) : undefined;
    this.outline = {
      ...this.outline,
      cloud: { ...cloud, shares: atoms && shown.map((i) => atoms[i]) },
      ...(drawsBalls && { valueName: kind === 'rips' ? 'Ball diameter' : 'Ball radius' }),
    };
    this.#notes = [
      length < size && `Showing ${count(length)} of ${count(size)} points, so gaps may be wider than the diagram's.`,
      ofBalls && !drawsBalls && `No balls are drawn for ${subsample ? 'a subsample' : `the ${pointMetric} metric`}.`,
      drawsBalls && kind === 'rips' && 'Rips fills every triangle of edges.',
      item.cell !== undefined && 'The diagram is that of the whole crystal, but only one cell is drawn.',
      item.dimension > 3 && `Showing 3 of ${item.dimension} coordinates.`,
      item.dimension > 2 && 'Drag, or use the arrow keys, to turn it.',
    ];
  }

  frame(value: number, bar?: number): Frame {
    const diagram = this.#diagram;
    const isRips = diagram.filtration?.kind === 'rips';
    const reach = Math.min(value, diagram.filtration?.threshold ?? Infinity) * (isRips ? 1 : 2);
    const skeleton = this.#complex?.at(reach, isRips);
    const drawn = (skeleton?.edges.length ?? 0) / 2;
    const thinned =
      skeleton &&
      drawn < skeleton.edgeCount &&
      `Showing ${count(drawn)} of ${count(skeleton.edgeCount)} edges, of all lengths.`;
    const picked = bar === undefined ? undefined : barsOf(diagram)[bar];
    const [born, dying] = (['birthPoints', 'deathPoints'] as const).map((column) => {
      if (bar === undefined) return [];
      const corners = diagram.bars.flatMap((list) => Array.from(list[column] ?? []));
      const simplex = corners.slice(CORNERS * bar, CORNERS * (bar + 1));
      return simplex.map((point) => this.#shown.indexOf(point)).filter((place) => place >= 0);
    });
    const rings =
      born.length + dying.length > 0 && 'Green rings mark where the bar is born, and purple ones where it dies.';
    return {
      ...skeleton,
      born,
      dying,
      diagram: diagramFigure(diagram, { ...FIGURE, at: value, picked }),
      radius: Math.max(0, reach / 2 / this.#unit),
      note: [rings, thinned, ...this.#notes].filter(Boolean).join(' '),
    };
  }
}

function rangeOf(diagram: Diagram, fromZero: boolean): Pick<Outline, 'least' | 'greatest' | 'start'> {
  const bars = barsOf(diagram);
  // The birth of a bar that never dies counts too.
  const values = bars.flat().filter(Number.isFinite);
  const least = values.reduce((a, b) => Math.min(a, b), fromZero ? 0 : (values[0] ?? 0));
  const span = values.reduce((a, b) => Math.max(a, b), least) - least || 1;
  // A typical long bar is alive at the start: a loop if there are any, since a molecule's bonds then show.
  const loops = diagram.bars.filter(({ dimension, points }) => dimension === 1 && points.length > 0);
  const finite = (loops.length > 0 ? barsOf({ name: '', bars: loops }) : bars).filter((bar) =>
    bar.every(Number.isFinite),
  );
  const longest = finite.sort((a, b) => b[1] - b[0] - (a[1] - a[0])).slice(0, 10);
  const [birth, death] = longest[longest.length >> 1] ?? [least, least + span];
  return { least, greatest: least + 1.05 * span, start: birth + (death - birth) / 4 };
}

function listedBars(diagram: Diagram, why: Why | undefined): Outline['bars'] {
  const keys = diagram.bars.flatMap((list) => Array<string>(list.points.length / 2).fill(keyOf(list)));
  return barsOf(diagram)
    .map(([birth, death], bar) => ({ bar, birth, death, size: why ? Math.abs(why.bars[bar]) : death - birth }))
    .sort((a, b) => b.size - a.size || 0)
    .slice(0, MOST_LISTED_BARS)
    .map(({ bar, birth, death }) => ({
      bar,
      label: [why && `adds ${rounded(why.bars[bar], 2)}:`, keys[bar], `${rounded(birth)} to ${rounded(death)}`]
        .filter(Boolean)
        .join(' '),
    }));
}
