// Finds the points that a symmetry may exchange: those of one element with the same distances to their neighbours.
import { imagesWithin, latticeOf, placeImages } from './periodic/lattice.ts';
import { pointCount } from './plan.ts';
import type { PointCloud } from './sample.ts';

const NEIGHBOURS = 64;
/** Of the distance to the nearest neighbour. Files with three decimals in ångströms stay within it. */
const TOLERANCE = 3e-3;

interface Surroundings {
  readonly point: number;
  readonly distances: Float64Array;
  readonly mean: number;
}

/** Classes of points, which together hold each once. */
export function equivalentPoints(cloud: PointCloud): number[][] {
  const { elements } = cloud;
  const nearest = cloud.cell ? periodicNeighbourFinder(cloud) : neighbourFinder(cloud);
  const all = Array.from({ length: pointCount(cloud) }, (_, point): Surroundings => {
    const distances = nearest(point);
    return { point, distances, mean: distances.reduce((sum, value) => sum + value, 0) / distances.length };
  }).sort((a, b) => a.mean - b.mean);
  const classes: { first: Surroundings; points: number[] }[] = [];
  for (const own of all) {
    const slack = TOLERANCE * (own.distances[1] ?? 0);
    const isAlike = ({ point, distances }: Surroundings): boolean =>
      elements?.[point] === elements?.[own.point] &&
      distances.every((value, i) => Math.abs(value - own.distances[i]) <= slack);
    let k = classes.length - 1;
    const isNear = (): boolean => k >= 0 && own.mean - classes[k].first.mean <= slack;
    while (isNear() && !isAlike(classes[k].first)) k--;
    if (isNear()) classes[k].points.push(own.point);
    else classes.push({ first: own, points: [own.point] });
  }
  return classes.map(({ points }) => points);
}

/** Looks among the images within a radius, and counts all that are farther as at that radius. */
function periodicNeighbourFinder(cloud: PointCloud): (point: number) => Float64Array {
  const lattice = latticeOf(cloud);
  const own = lattice.heights.slice(0, lattice.periodic);
  const spacing = (own.reduce((a, b) => a * b) / pointCount(cloud)) ** (1 / own.length);
  const radius = Math.min(Math.max(3 * spacing, Math.min(...own) / 2), 4 * Math.min(...own));
  const images = imagesWithin(
    lattice,
    [0, 1, 2].map((k) => (k < own.length ? radius / own[k] : 0)),
  );
  const points = images.filter((_, at) => at % 4 === 0);
  const unmoved: number[] = [];
  for (const [image, point] of points.entries())
    if ([1, 2, 3].every((k) => images[4 * image + k] === 0)) unmoved[point] = image;
  const elements = cloud.elements && points.map((point) => cloud.elements?.[point] ?? '');
  const nearest = neighbourFinder({ ...cloud, dimension: 3, coordinates: placeImages(lattice, images), elements });
  return (point) => nearest(unmoved[point]).map((distance) => Math.min(distance, radius));
}

/** Gives a point's least distances, in order, by a sweep outwards along the first axis. */
function neighbourFinder(cloud: PointCloud): (point: number) => Float64Array {
  const { dimension, coordinates, elements } = cloud;
  const count = pointCount(cloud);
  const order = new Int32Array(count)
    .map((_, i) => i)
    .sort((a, b) => coordinates[dimension * a] - coordinates[dimension * b]);
  const ranks = new Int32Array(count);
  for (const [rank, point] of order.entries()) ranks[point] = rank;
  // Each element stretches distances a little, so that exchanging two elements is no symmetry.
  const symbols = [...new Set(elements)];
  const stretches = new Float64Array(count).map(
    (_, i) => 1 + (0.2 * symbols.indexOf(elements?.[i] ?? '') + 0.2) / (symbols.length + 1),
  );
  return (point) => {
    const least = new Float64Array(Math.min(NEIGHBOURS, count)).fill(Infinity);
    const last = least.length - 1;
    for (const step of [1, -1]) {
      for (let rank = ranks[point] + Math.min(step, 0); rank >= 0 && rank < count; rank += step) {
        const other = order[rank];
        if (Math.abs(coordinates[dimension * other] - coordinates[dimension * point]) > least[last]) break;
        let squared = 0;
        for (let axis = 0; axis < dimension; axis++) {
          squared += (coordinates[dimension * other + axis] - coordinates[dimension * point + axis]) ** 2;
        }
        const distance = Math.sqrt(squared) * stretches[other];
        if (distance >= least[last]) continue;
        let at = last;
        for (; at > 0 && least[at - 1] > distance; at--) least[at] = least[at - 1];
        least[at] = distance;
      }
    }
    return least;
  };
}
