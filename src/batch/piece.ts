// The unit of computing, the same on one machine and on many.

import { type Context, chooseGpu } from '../compute/context.ts';
import type { PairStats } from '../compute/pair-stats.ts';
import { distanceMatrix } from '../distance/index.ts';
import { gramMatrix } from '../kernel/gram.ts';
import { allowsFloat32 } from '../kernel/kernels/sum-gram.ts';
import type { Sides } from '../kernel/sides.ts';
import { isKernel, type MatrixSettings } from './record.ts';

/** A matrix small enough for memory.  */
export interface Piece extends Sides {
  readonly settings: MatrixSettings;
}

export interface Solved {
  readonly values: Float64Array;
  readonly stats: PairStats;
}

/** Where pieces are computed. */
export interface Solver {
  /** How many tiles should be under way. */
  capacity(): number;
  /** The most rows or columns of a tile. */
  readonly tileSize: number;
  solve(piece: Piece, onFraction: (fraction: number) => void): Promise<Solved>;
  close(): Promise<void>;
}

/** 32 MB of float64. */
export const LOCAL_TILE_SIZE = 2048;

export function solvePiece(context: Context, { settings, rows, columns }: Piece): Promise<Solved> {
  const options = { ...context, against: columns };
  return isKernel(settings)
    ? gramMatrix(rows, { ...settings, ...options })
    : distanceMatrix(rows, { ...settings, ...options });
}

/** One piece at a time, since each already uses every thread. */
export function localSolver(context: Context): Solver {
  return {
    capacity: () => 1,
    tileSize: LOCAL_TILE_SIZE,
    solve: (piece, onFraction) =>
      solvePiece({ ...context, onProgress: ({ done, total }) => onFraction(done / total || 0) }, piece),
    close: async () => {},
  };
}

/** Starts the GPU if the whole job repays that. No single tile would. */
export async function warmGpu(context: Context, settings: MatrixSettings, cpuSeconds: number): Promise<void> {
  const hasShader =
    settings.metric === 'wasserstein' ||
    (isKernel(settings) && settings.kernel === 'scale-space' && allowsFloat32(context, settings.tolerance));
  if (hasShader) await chooseGpu(context, cpuSeconds);
}
