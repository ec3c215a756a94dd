// Version 1 was written when persistence listed its bars in another order, so its digests can miss the same diagrams computed
// today. Such a diagram is recognised instead by computing some of its stored entries again.
import type { Context } from '../compute/context.ts';
import { isTriangle, type Tile } from '../compute/tiles.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { spreadIndices } from '../kernel/bandwidth.ts';
import { selectSides } from '../kernel/sides.ts';
import { gather, type MatrixFile } from './matrix-file.ts';
import { type Piece, solvePiece } from './piece.ts';
import type { Stored } from './read.ts';
import { isKernel, type MatrixSettings, type RecordedItems, shapeOf, sideOf } from './record.ts';
import type { TileSource } from './source.ts';

/** Each diagram is compared with this many others. */
const WITNESSES = 8;
const ROUNDING = { float64: 1e-8, float32: 1e-6 };

/** A given diagram, and the place of the stored one that has its digest or else its name. */
interface Placed {
  readonly diagram: Diagram;
  readonly place: number;
  readonly digest: string;
}

/** The stored matrix, with today's digests for the given rows and columns whose entries it holds. */
export async function recognising(
  context: Context,
  stored: Stored,
  rows: readonly Diagram[],
  columns?: readonly Diagram[],
): Promise<Stored> {
  const { record, file, path } = stored;
  if (record.version > 1 || !record.filtration || !columns !== !record.columns) return stored;
  const selected = selectSides(rows, { ...record.settings, against: columns });
  const items = [record.rows, record.columns ?? record.rows];
  const sides = [selected.rows, selected.columns ?? selected.rows].map((side, k) => placed(side, items[k]));
  const digests = items.map((side) => [...side.digests]);
  for (let k = 0; k < (columns ? 2 : 1); k++) {
    const doubted = sides[k].filter(({ place, digest }) => items[k].digests[place] !== digest);
    const witnesses = Array.from(spreadIndices(sides[1 - k].length, WITNESSES), (i) => sides[1 - k][i]);
    if (doubted.length === 0 || witnesses.length === 0) continue;
    const [down, across] = k === 0 ? [doubted, witnesses] : [witnesses, doubted];
    const piece = { settings: record.settings, rows: down.map(diagramOf), columns: across.map(diagramOf) };
    const { values } = gather(file, down.map(placeOf), across.map(placeOf));
    const all = verdicts(await solveQuietly(context, piece), values, record.settings, file);
    const verdict = (i: number, j: number): number =>
      doubted[i].diagram === witnesses[j].diagram ? 0 : all[k === 0 ? i * across.length + j : j * across.length + i];
    // A witness that has itself changed would condemn every other diagram.
    const trusted = [...witnesses.keys()].filter(
      (j) => 2 * doubted.filter((_, i) => verdict(i, j) < 0).length <= doubted.length || doubted.length < WITNESSES,
    );
    for (const [i, { place, digest }] of doubted.entries()) {
      if (isConvincing(trusted.map((j) => verdict(i, j)))) digests[k][place] = digest;
    }
  }
  if (digests.every((side, k) => side.every((digest, i) => digest === items[k].digests[i]))) return stored;
  tell(context, path);
  const [newRows, newColumns] = items.map(({ names }, k) => ({ names, digests: digests[k] }));
  return { ...stored, record: { ...record, rows: newRows, columns: columns && newColumns } };
}

/** Whether the finished tiles of a version 1 run are those of this source, by some entries of each of their items. */
export async function holdsTilesOf(
  context: Context,
  path: string,
  source: TileSource,
  file: MatrixFile,
  tiles: readonly Tile[],
): Promise<boolean> {
  const { description } = source;
  const shape = shapeOf(description);
  for (const tile of tiles) {
    if (tile.row + tile.rows > shape.rows || tile.column + tile.columns > shape.columns) return false;
    const [rows, columns] = [tile.rows, tile.columns].map((side) => Math.min(WITNESSES, Math.ceil(side / 2)));
    const strips = isTriangle(shape, tile)
      ? [{ ...tile, rows, column: tile.column + rows, columns: tile.columns - rows }]
      : [
          { ...tile, rows },
          { ...tile, columns },
        ];
    for (const strip of strips.filter(({ columns }) => columns > 0)) {
      const found = await source.values(strip, (piece) => solveQuietly(context, piece));
      if (!isConvincing(verdicts(found, file.readTile(strip), description.settings, file))) return false;
    }
  }
  tell(context, path);
  return true;
}

const diagramOf = ({ diagram }: Placed): Diagram => diagram;
const placeOf = ({ place }: Placed): number => place;

function placed(diagrams: readonly Diagram[], stored: RecordedItems): Placed[] {
  const [byDigest, byName] = [stored.digests, stored.names].map((keys) => new Map(keys.map((key, i) => [key, i])));
  const { digests } = sideOf(diagrams);
  const matched = new Set(digests.map((digest) => byDigest.get(digest)));
  return diagrams.flatMap((diagram, i) => {
    const named = byName.get(diagram.name);
    const place = byDigest.get(digests[i]) ?? (matched.has(named) ? undefined : named);
    return place === undefined ? [] : { diagram, place, digest: digests[i] };
  });
}

async function solveQuietly(context: Context, piece: Piece): Promise<Float64Array> {
  return (await solvePiece({ ...context, backend: 'cpu', onProgress: () => {} }, piece)).values;
}

/** For each entry: 1 if it agrees, -1 if it does not, and 0 if it agrees on 0 or infinity, which says little. */
function verdicts(found: Float64Array, stored: Float64Array, settings: MatrixSettings, file: MatrixFile): number[] {
  return Array.from(found, (value, i) => {
    if (value === stored[i] && (value === 0 || value === Infinity)) return 0;
    // A kernel magnifies the error of a distance by its exponent.
    const growth = isKernel(settings) ? 1 + 2 * Math.abs(Math.log(Math.abs(value) || 1)) : 1;
    const allowed = growth * (ROUNDING[file.layout.dtype] + (settings.tolerance ?? 0));
    if (Math.abs(value - stored[i]) <= allowed * Math.min(Math.abs(value), Math.abs(stored[i]))) return 1;
    return file.layout.dtype === 'float32' && Math.fround(value) === stored[i] ? 0 : -1;
  });
}

function isConvincing(all: readonly number[]): boolean {
  return all.includes(1) && !all.includes(-1);
}

function tell({ onWarning }: Context, path: string): void {
  onWarning(
    `${path} is from topokernel 0.1.0, which listed bars in another order; its diagrams were recognised by their entries`,
  );
}
