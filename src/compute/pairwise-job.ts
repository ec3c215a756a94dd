// What a pairwise job gives its driver, and what it gets back.
import type { Matrix } from '../core/matrix.ts';
import type { PairCost } from './pair-cost.ts';
import type { PairStats } from './pair-stats.ts';
import type { Task } from './task.ts';
import type { Block, Shape, Tile } from './tiles.ts';

export interface TileWork<Answer> {
  readonly tile: Tile;
  /** Absent if the CPU must compute the tile alone. */
  readonly answer?: Answer;
  /** With no answer: the entries that are already computed, and NaN for the rest. */
  readonly known?: Float64Array<ArrayBuffer>;
}

export interface TileResult {
  /** Row by row. A square on the diagonal is mirrored. */
  readonly values: Float64Array<ArrayBuffer>;
  /** The GPU left more to the CPU than one thread should take, and those entries are NaN. */
  readonly isPartial?: boolean;
  readonly provedFromGpu?: number;
  readonly repaired?: number;
  readonly audited?: number;
  /** What was wrong with the GPU's answer. Then `values` mean nothing. */
  readonly fault?: string;
  /** Spent on a tile from the GPU. */
  readonly seconds?: number;
}

/** Called between submissions with the share of the batch that is done. Resolves to false if the batch is not wanted. */
export type Pace = (share: number) => Promise<boolean>;

/** A GPU's side of a job. Every fault of the device is a GpuError. */
export interface Accelerator<Answer> {
  readonly name: string;
  /** The share of a batch that a tile would fill now. */
  load(tile: Tile): number;
  /** An answer for each tile, or undefined if it gave the batch back. */
  solve(tiles: readonly Tile[], pace: Pace): Promise<Answer[] | undefined>;
  /** The buffers of an answer that a worker may take over. */
  movable(answer: Answer): ArrayBuffer[];
  close?(): void;
}

export interface PairwiseJob<Setup, Answer> {
  /** For progress. */
  readonly stage: string;
  readonly shape: Shape;
  /** Whether an item's entry with itself is computed. */
  readonly withDiagonal: boolean;
  readonly task: Task<Setup, TileWork<Answer>, TileResult>;
  readonly setup: Setup;
  readonly cost: PairCost;
  /** Resolves to undefined if the CPU should do the job. */
  openAccelerator?(): Promise<Accelerator<Answer> | undefined>;
  onBlock?(block: Block): void;
}

export interface PairwiseResult {
  readonly matrix: Matrix;
  readonly stats: PairStats;
  readonly audited: number;
  /** The time that the driver and the threads spent on the GPU's answers. */
  readonly hostSeconds: number;
}

export const MOST_SIDE = 256;
/** The lanes of a workgroup. A GPU tile with a shorter side would leave some idle. */
export const GRAIN = 32;
