// Where the tiles of a matrix come from: diagrams, perhaps with a stored matrix that already has some entries;
// stored distances; or memory.
import type { Context } from '../compute/context.ts';
import { rangeSums, tileCosts } from '../compute/pair-cost.ts';
import { firstColumnItem, isTriangle, type Tile, wholeTile } from '../compute/tiles.ts';
import { checkPositive } from '../core/errors.ts';
import type { Diagram, DiagramInput } from '../diagram/diagram.ts';
import { describeFiltration } from '../diagram/filtration.ts';
import { commonFiltration } from '../diagram/select.ts';
import { distanceSettings } from '../distance/settings.ts';
import { typicalBandwidth } from '../kernel/gram.ts';
import { type KernelSettings, kernelParameters } from '../kernel/settings.ts';
import { selection, selectSides } from '../kernel/sides.ts';
import type { Piece } from './piece.ts';
import { type Description, type MatrixSettings, shapeOf, sideOf } from './record.ts';

/** Which matrix: a Gram matrix if `kernel` is given, and otherwise distances. */
export interface MatrixOptions extends Partial<KernelSettings> {
  readonly against?: readonly DiagramInput[];
}

export type Solve = (piece: Piece) => Promise<Float64Array>;

export interface TileSource {
  readonly description: Description;
  /** The distinct pairs that a tile has to compute. */
  pairs(tile: Tile): number;
  /** One thread's time for them, to within a factor that is measured as the job runs. */
  work(tile: Tile): number;
  /** About how many points its diagrams have. */
  points(tile: Tile): number;
  values(tile: Tile, solve: Solve): Promise<Float64Array>;
}

/** Diagrams with their bars selected, and settings with nothing left to default. */
export interface Batch extends Piece {
  readonly description: Description;
}

/** Exact Wasserstein distance, for diagrams of n and m points, takes about this times (n + 4)(m + 4). */
const SECONDS_A_POINT_PAIR = 1e-8;

export async function toBatch(
  context: Context,
  inputs: readonly DiagramInput[],
  options: MatrixOptions,
): Promise<Batch> {
  const { rows, columns } = selectSides(inputs, options);
  const settings = await resolveSettings(context, columns ?? rows, options);
  return { rows, columns, settings, description: describe({ rows, columns, settings }) };
}

export function describe({ rows, columns, settings }: Piece): Description {
  const filtration = commonFiltration([...rows, ...(columns ?? [])]);
  return {
    settings,
    filtration: filtration && describeFiltration(filtration),
    rows: sideOf(rows),
    columns: columns && sideOf(columns),
  };
}

export function batchSource(batch: Batch): TileSource {
  const { description, settings, rows, columns } = batch;
  return {
    description,
    ...measures(batch, () => true),
    values: (tile, solve) =>
      solve({
        settings,
        rows: rows.slice(tile.row, tile.row + tile.rows),
        columns: isDiagonal(description, tile)
          ? undefined
          : (columns ?? rows).slice(tile.column, tile.column + tile.columns),
      }),
  };
}

/** A source with nothing to solve. */
export function copyingSource(description: Description, copy: (tile: Tile) => Float64Array): TileSource {
  return { description, pairs: () => 0, work: () => 0, points: () => 0, values: async (tile) => copy(tile) };
}

/** The pairs and work of a tile, among the items that count. Items are numbered rows first, then any columns. */
export function measures(
  batch: Batch,
  counts: (item: number) => boolean,
): Pick<TileSource, 'pairs' | 'work' | 'points'> {
  const shape = shapeOf(batch.description);
  const items = [...batch.rows, ...(batch.columns ?? [])];
  const flags = items.map((_, item) => Number(counts(item)));
  const sizes = items.map((diagram, item) => flags[item] * sizeOf(diagram));
  const area = tileCosts(shape, { sizes: flags, seconds: 1 });
  const pointsIn = rangeSums(sizes);
  return {
    // On the diagonal the area is n²/2.
    pairs: (tile) => area(tile) - (isDiagonal(batch.description, tile) ? Math.sqrt(2 * area(tile)) / 2 : 0),
    work: tileCosts(shape, {
      sizes,
      seconds: SECONDS_A_POINT_PAIR,
    }),
    points: (tile) => pointsIn(tile.row, tile.rows) + pointsIn(firstColumnItem(shape) + tile.column, tile.columns),
  };
}

export function wholeOf(description: Description): Tile {
  return wholeTile(shapeOf(description));
}

export function isDiagonal(description: Description, tile: Tile): boolean {
  return isTriangle(shapeOf(description), tile);
}

export function distinctPairs(rows: number, columns: number | undefined): number {
  return columns === undefined ? (rows * (rows - 1)) / 2 : rows * columns;
}

function sizeOf({ bars }: Diagram): number {
  return bars.reduce((size, { points }) => size + points.length / 2, 4);
}

async function resolveSettings(
  context: Context,
  reference: readonly Diagram[],
  options: MatrixOptions,
): Promise<MatrixSettings> {
  const { kernel } = options;
  if (kernel === undefined) return distanceSettings({ ...options, ...selection(reference, options) });
  const parameters = kernelParameters(reference, { ...options, kernel });
  // On the CPU, so that a run resumed on another machine finds the same default.
  const bandwidth =
    options.bandwidth ?? (await typicalBandwidth({ ...context, backend: 'cpu' }, reference, parameters));
  return { ...parameters, bandwidth: checkPositive('bandwidth', bandwidth) };
}
