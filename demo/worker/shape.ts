import { barsOf, type Diagram, type Item, type PointCloud } from 'topokernel';

/** What the page needs to draw one item as its balls grow. Values are those of its filtration. */
export interface ItemShape {
  /** The slider's range and starting place. */
  readonly least: number;
  readonly greatest: number;
  readonly start: number;
  readonly valueName: string;
  readonly note: string;
  readonly cloud?: Cloud;
}

export interface Cloud {
  /** Centred, and scaled to lie from -1 to 1 on the screen's axes, however the cloud is turned. */
  readonly points: readonly (readonly number[])[];
  readonly flat: boolean;
  /** A ball's radius among `points`, for each unit of filtration value. */
  readonly radiusPerValue: number;
  /** Two points, and the radius at which their balls touch. Shortest first. */
  readonly edges: readonly (readonly [number, number, number])[];
}

const MOST_POINTS = 1000;
const MOST_EDGES = 6000;

export function shapeOf(item: Item, diagram: Diagram): ItemShape {
  const bars = barsOf(diagram).filter((bar) => bar.every(Number.isFinite));
  const raw = 'kind' in item && item.kind === 'points' ? item : undefined;
  const greatest = bars.reduce((most, [, death]) => Math.max(most, death), bars[0]?.[1] ?? 1);
  const least = bars.reduce((most, [birth]) => Math.min(most, birth), raw ? 0 : (bars[0]?.[0] ?? 0));
  // A typical long bar is alive at the start.
  const longest = bars.sort((a, b) => b[1] - b[0] - (a[1] - a[0])).slice(0, 10);
  const [birth, death] = longest[longest.length >> 1] ?? [least, greatest];
  const range = { least, greatest: greatest + (greatest - least) / 20, start: birth + (death - birth) / 4 };
  if (!raw) return { ...range, valueName: 'Filtration value', note: 'This item has no points to draw.' };
  const rips = diagram.filtration?.kind === 'rips';
  const size = raw.coordinates.length / raw.dimension;
  const notes = [
    size > MOST_POINTS && `Showing ${MOST_POINTS} of ${size} points.`,
    raw.dimension > 3 && `Showing 3 of ${raw.dimension} coordinates.`,
    raw.dimension > 2 && 'Drag, or use the arrow keys, to turn it.',
  ];
  return {
    ...range,
    valueName: rips ? 'Ball diameter' : 'Ball radius',
    note: notes.filter(Boolean).join(' '),
    cloud: cloudOf(raw, rips ? 0.5 : 1, range.greatest),
  };
}

function cloudOf({ coordinates, dimension }: PointCloud, radiusPerValue: number, greatest: number): Cloud {
  const size = coordinates.length / dimension;
  const count = Math.min(size, MOST_POINTS);
  const whole = Array.from({ length: count }, (_, i) => {
    const start = Math.floor((i * size) / count) * dimension;
    return coordinates.subarray(start, start + dimension);
  });
  const centre = [0, 1, 2].map((axis) => whole.reduce((sum, point) => sum + (point[axis] ?? 0), 0) / count);
  const centred = whole.map((point) => centre.map((middle, axis) => (point[axis] ?? 0) - middle));
  const flat = dimension < 3;
  const reach = Math.max(...(flat ? centred.flat().map(Math.abs) : centred.map((point) => Math.hypot(...point)))) || 1;
  const edges: [number, number, number][] = [];
  for (let i = 0; i < count; i++) {
    for (let j = 0; j < i; j++) {
      let squared = 0;
      for (let axis = 0; axis < dimension; axis++) squared += (whole[i][axis] - whole[j][axis]) ** 2;
      const radius = Math.sqrt(squared) / 2;
      if (radius <= greatest * radiusPerValue) edges.push([i, j, radius / reach]);
    }
  }
  return {
    points: centred.map((point) => point.map((value) => value / reach)),
    flat,
    radiusPerValue: radiusPerValue / reach,
    edges: edges.sort((a, b) => a[2] - b[2]).slice(0, MOST_EDGES),
  };
}
