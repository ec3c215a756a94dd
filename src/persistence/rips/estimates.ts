// Float32 distances from a GPU only rule pairs out: those surely beyond the threshold or the enclosing radius. Every
// other pair is measured again in float64, so the bars are the same bit for bit.

import type { Workspace } from '../../core/workspace.ts';
import { type CloudMetric, pairCount } from '../metric.ts';
import { enclosingRadius } from './edges.ts';

/** Points in the form that a device takes: point by point, each coordinate from -1 to 1. */
export interface DeviceCloud {
  readonly size: number;
  readonly dimension: number;
  readonly coordinates: Float32Array;
}

/** A device's strict lower triangle for one cloud, whose coordinates were divided by `unit`. */
export interface Estimates {
  readonly lower: Float32Array;
  readonly unit: number;
}

/** One pair in this many is measured even if it is ruled out, to notice a device that is wrong. */
const SPOT_CHECK_INTERVAL = 61;

/**
 * The most that a device's result may differ from the true `distance` between two points of a DeviceCloud. It allows
 * for rounding each coordinate, one unit in the last place for each term added, and WGSL's square root.
 */
export function pointDistanceError(dimension: number, distance: number): number {
  return 2 ** -23 * (dimension + (dimension + 16) * distance);
}

/** Centres and scales a cloud, so that float32 keeps its shape however far it is from the origin. */
export function toDeviceCloud({ size, dimension, coordinates }: CloudMetric): DeviceCloud & { unit: number } {
  let unit = Number.MIN_VALUE;
  for (let start = 0; start < coordinates.length; start += dimension) {
    for (let k = 0; k < dimension; k++) unit = Math.max(unit, Math.abs(coordinates[start + k] - coordinates[k]));
  }
  const scaled = new Float32Array(coordinates.length);
  for (let start = 0; start < coordinates.length; start += dimension) {
    for (let k = 0; k < dimension; k++) scaled[start + k] = (coordinates[start + k] - coordinates[k]) / unit;
  }
  return { size, dimension, coordinates: scaled, unit };
}

/** The exact distances that can matter, and Infinity for the rest. Undefined if an estimate breaks the error bound. */
export function screenedDistances(
  metric: CloudMetric,
  { lower: estimates, unit }: Estimates,
  threshold: number,
  workspace: Workspace,
): Float64Array | undefined {
  const { size, dimension, kind, scale } = metric;
  // For cosine distance the device measures chords between unit vectors.
  const inUnits = (distance: number): number => (kind === 'cosine' ? Math.sqrt(2 * distance) : distance / scale) / unit;
  const radius = enclosingRadius(size, estimates, workspace);
  const limit = Math.min(inUnits(threshold), radius + 2 * pointDistanceError(dimension, radius));
  const cutOff = limit + pointDistanceError(dimension, limit);
  const lower = workspace.floats(pairCount(size));
  for (let i = 1, pair = 0; i < size; i++) {
    if ((i & 63) === 0) workspace.progress(pair / lower.length);
    for (let j = 0; j < i; j++, pair++) {
      lower[pair] = Infinity;
      if (estimates[pair] > cutOff && pair % SPOT_CHECK_INTERVAL !== 0) continue;
      lower[pair] = metric.between(i, j);
      const exact = inUnits(lower[pair]);
      if (!(Math.abs(estimates[pair] - exact) <= pointDistanceError(dimension, exact))) return undefined;
    }
  }
  return lower;
}
