export type { Block } from '../compute/tiles.ts';
export { type DistanceMatrix, type DistanceOptions, type DistanceStats, distanceMatrix } from './matrix.ts';
export { type NearestOptions, type Neighbour, type Neighbours, nearestDiagrams } from './nearest.ts';
export { distance, type Match, type Matching, optimalMatching } from './pair.ts';
export {
  checkedDistanceSettings as distanceSettings,
  type DistanceSettings,
  type Metric,
  type MetricOptions,
} from './settings.ts';
