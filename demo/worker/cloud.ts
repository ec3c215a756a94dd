// The points of an item, placed for drawing.
import type { PointCloud } from 'topokernel';

type Point = readonly number[];

export interface Cloud {
  /** Centred, and scaled to lie from -1 to 1 on the screen's axes, however the cloud is turned. */
  readonly points: readonly Point[];
  readonly flat: boolean;
  readonly elements?: readonly string[];
  /** Each point's share of the prediction. */
  readonly shares?: readonly number[];
  /** The two ends of each edge of a periodic cell. */
  readonly cell: readonly (readonly Point[])[];
}

const dot = (a: Point, b: Point): number => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
const plus = (a: Point, times: number, b: Point): Point => a.map((value, axis) => value + times * b[axis]);

function rowsOf(values: Float64Array, width: number, rows: readonly number[]): Point[] {
  return rows.map((row) => Array.from(values.subarray(row * width, (row + 1) * width)));
}

function cellVectors({ cell = new Float64Array(), dimension }: PointCloud): Point[] {
  return rowsOf(cell, dimension, [0, 1, 2].slice(0, cell.length / dimension));
}

/** Some of an item's points, each moved into the cell if there is one. */
export function pointsOf(raw: PointCloud, chosen: readonly number[]): Point[] {
  const vectors = cellVectors(raw);
  // A point's coordinate along a vector is measured along the part of it that is normal to the others.
  const normals = vectors.map((vector, k) => orthogonalised([...vectors.toSpliced(k, 1), vector]).at(-1) as Point);
  return rowsOf(raw.coordinates, raw.dimension, chosen).map((point) =>
    normals.reduce(
      (moved, normal, k) => plus(moved, -Math.floor(dot(point, normal) / dot(normal, normal) + 1e-9), vectors[k]),
      point,
    ),
  );
}

/** Gram-Schmidt, without scaling. */
function orthogonalised(vectors: readonly Point[]): Point[] {
  const done: Point[] = [];
  for (const vector of vectors)
    done.push(done.reduce((rest, other) => plus(rest, -dot(rest, other) / dot(other, other), other), vector));
  return done;
}

/** `unit` is the length in the data that is 1 in the cloud. */
export function cloudOf(
  raw: PointCloud,
  chosen: readonly number[],
  points: readonly Point[],
): { cloud: Cloud; unit: number } {
  let corners: Point[] = [Array(raw.dimension).fill(0)];
  let edges: Point[][] = [];
  for (const vector of cellVectors(raw)) {
    const moved = (point: Point): Point => plus(point, 1, vector);
    edges = [...edges, ...edges.map((edge) => edge.map(moved)), ...corners.map((corner) => [corner, moved(corner)])];
    corners = [...corners, ...corners.map(moved)];
  }
  const inView = raw.cell ? [...points, ...corners] : points;
  const centre = [0, 1, 2].map((axis) => {
    const values = inView.map((point) => point[axis] ?? 0);
    return (Math.min(...values) + Math.max(...values)) / 2;
  });
  const centred = (point: Point): Point => centre.map((middle, axis) => (point[axis] ?? 0) - middle);
  const flat = raw.dimension < 3;
  const reach = (point: Point): number => (flat ? Math.max(...point.map(Math.abs)) : Math.hypot(...point));
  const unit = Math.max(0, ...inView.map(centred).map(reach)) || 1;
  const place = (point: Point): Point => centred(point).map((value) => value / unit);
  const { elements } = raw;
  const cell = edges.map((edge) => edge.map(place));
  return {
    cloud: { points: points.map(place), flat, elements: elements && chosen.map((i) => elements[i]), cell },
    unit,
  };
}
