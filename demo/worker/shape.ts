// One item beside its diagram.
import {
  type AnyModel,
  barsOf,
  type Diagram,
  type DiagramOptions,
  diagramsOf,
  filtrationOptions,
  type Item,
  type PointCloud,
  type Predictors,
} from 'topokernel';
import { diagramFigure } from 'topokernel/report';
import { count, rounded } from '../words.ts';
import { type Cloud, cloudOf, pointsOf } from './cloud.ts';
import { Complex, type Skeleton } from './complex.ts';
import type { Job } from './job.ts';
import { FIGURE } from './views.ts';

/** The items of a result, with what makes their diagrams and what explains them. */
export interface Subject {
  readonly items: readonly Item[];
  readonly options: DiagramOptions;
  /** Present if the result made them for all its items. */
  readonly diagrams?: readonly Diagram[];
  readonly model?: AnyModel;
  readonly predictors?: Predictors;
}

/** What stays the same as an item's balls grow. Values are those of its filtration. */
export interface Outline {
  /** The slider's range and starting place. */
  readonly least: number;
  readonly greatest: number;
  readonly start: number;
  readonly valueName: string;
  /** A label for each bar, in the diagram's order. */
  readonly bars: readonly string[];
  readonly cloud?: Cloud;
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
/** The entries that `birthPoints` and `deathPoints` have for each bar. */
const CORNERS = 4;

export class Shape {
  readonly outline: Outline;
  readonly #diagram: Diagram;
  readonly #notes: (string | false)[];
  /** Missing where balls would not show what the filtration does. */
  readonly #complex: Complex | undefined;
  readonly #unit: number = 1;
  /** The item's points that the cloud shows. */
  readonly #shown: readonly number[] = [];

  constructor(item: Item, diagram: Diagram) {
    const { kind, pointMetric = 'euclidean', subsample, elements } = diagram.filtration ?? {};
    const raw = pointCloudOf(item, diagram);
    this.#diagram = diagram;
    const outline = { ...rangeOf(diagram, raw !== undefined), bars: barLabels(diagram) };
    if (!raw) {
      this.outline = { ...outline, valueName: 'Filtration value' };
      this.#notes = ['This item has no points to draw.'];
      return;
    }
    const all = Array.from({ length: raw.coordinates.length / raw.dimension }, (_, i) => i);
    const used = elements ? all.filter((i) => elements.split(' ').includes(raw.elements?.[i] ?? '')) : all;
    const length = Math.min(used.length, MOST_POINTS);
    const shown = Array.from({ length }, (_, i) => used[Math.floor((i * used.length) / length)]);
    const points = pointsOf(raw, shown);
    const { cloud, unit } = cloudOf(raw, shown, points);
    const hasBalls = pointMetric === 'euclidean' && !subsample;
    this.#unit = unit;
    this.#shown = shown;
    this.#complex = hasBalls ? new Complex(points) : undefined;
    this.outline = {
      ...outline,
      cloud,
      valueName: !hasBalls ? 'Filtration value' : kind === 'rips' ? 'Ball diameter' : 'Ball radius',
    };
    this.#notes = [
      length < used.length &&
        `Showing ${count(length)} of ${count(used.length)} points, so gaps may be wider than the diagram's.`,
      !hasBalls && `No balls are drawn for ${subsample ? 'a subsample' : `the ${pointMetric} metric`}.`,
      hasBalls && kind === 'rips' && 'Rips fills every triangle of edges.',
      raw.cell !== undefined && 'The diagram is that of the whole crystal, but only one cell is drawn.',
      raw.dimension > 3 && `Showing 3 of ${raw.dimension} coordinates.`,
      raw.dimension > 2 && 'Drag, or use the arrow keys, to turn it.',
    ];
  }

  static async of({ items, options, diagrams }: Subject, index: number, job: Job): Promise<Shape> {
    const item = items[index];
    const compute = async (settings: DiagramOptions): Promise<Diagram> =>
      (await diagramsOf([item], { ...job, ...options, ...settings, backend: 'cpu' }))[0];
    const diagram = diagrams?.[index] ?? (await compute({}));
    const { filtration } = diagram;
    if (!filtration || !pointCloudOf(item, diagram)) return new Shape(item, diagram);
    // Only the item on show needs to know the points of its bars.
    return new Shape(item, await compute({ ...filtrationOptions(filtration), simplices: true }));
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
      const corners = diagram.bars.flatMap((list) => Array.from(list[column] ?? []));
      const simplex = bar === undefined ? [] : corners.slice(CORNERS * bar, CORNERS * (bar + 1));
      return simplex.map((point) => this.#shown.indexOf(point)).filter((place) => place >= 0);
    });
    const rings = born.length > 0 && 'Green rings mark where the bar is born, and purple ones where it dies.';
    return {
      ...skeleton,
      born,
      dying,
      diagram: diagramFigure(diagram, { ...FIGURE, at: value, picked }),
      radius: skeleton ? Math.max(0, reach / 2 / this.#unit) : 0,
      note: [rings, thinned, ...this.#notes].filter(Boolean).join(' '),
    };
  }
}

/** The item, if its bars come from balls about its points. */
function pointCloudOf(item: Item, { filtration }: Diagram): PointCloud | undefined {
  const hasBalls = (filtration?.kind === 'alpha' || filtration?.kind === 'rips') && !filtration.window;
  return hasBalls && 'kind' in item && item.kind === 'points' ? item : undefined;
}

function rangeOf(diagram: Diagram, fromZero: boolean): Pick<Outline, 'least' | 'greatest' | 'start'> {
  const bars = barsOf(diagram);
  // The birth of a bar that never dies counts too.
  const values = bars.flat().filter(Number.isFinite);
  const least = values.reduce((a, b) => Math.min(a, b), fromZero ? 0 : (values[0] ?? 0));
  const span = values.reduce((a, b) => Math.max(a, b), least) - least || 1;
  // A typical long bar is alive at the start.
  const finite = bars.filter((bar) => bar.every(Number.isFinite));
  const longest = finite.sort((a, b) => b[1] - b[0] - (a[1] - a[0])).slice(0, 10);
  const [birth, death] = longest[longest.length >> 1] ?? [least, least + span];
  return { least, greatest: least + 1.05 * span, start: birth + (death - birth) / 4 };
}

function barLabels({ bars }: Diagram): string[] {
  return bars.flatMap((list) => {
    const channel = [list.channel, list.dimension === null ? '' : `H${list.dimension}`].filter(Boolean).join('/');
    return barsOf({ name: '', bars: [list] }).map(([birth, death]) =>
      `${channel} ${rounded(birth)} to ${rounded(death)}`.trim(),
    );
  });
}
