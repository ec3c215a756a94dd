import { open, readFile, realpath } from 'node:fs/promises';
import { withContext } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import { type NamedMatrix, zeroMatrix } from '../core/matrix.ts';
import { type Channel, channelKey, isChosen } from '../diagram/channel.ts';
import { type Diagram, type DiagramInput, toDiagrams } from '../diagram/diagram.ts';
import { describeFiltration } from '../diagram/filtration.ts';
import { commonFiltration, selectBars } from '../diagram/select.ts';
import type { DistanceMatrix, DistanceSettings } from '../distance/index.ts';
import { fileFault } from '../io/node/errors.ts';
import { bytesOf, DTYPES, gather, headerOf, MatrixFile } from './matrix-file.ts';
import {
  checksumOf,
  isKernel,
  type MatrixRecord,
  type MatrixSettings,
  parseRecord,
  recordPath,
  shapeOf,
  sideOf,
  strandedRecord,
} from './record.ts';
import { recognising } from './reordered.ts';

/** A finished matrix, open for reading. */
export interface Stored {
  readonly path: string;
  readonly record: MatrixRecord;
  readonly file: MatrixFile;
}

/** Opens a stored matrix for the time of `work`, after checking that it and its record belong together. */
export async function withStored<Result>(
  path: string,
  work: (stored: Stored) => Result | Promise<Result>,
): Promise<Result> {
  const handle = await open(path).catch((error) => {
    throw fileFault('read', path, error);
  });
  try {
    const real = await realpath(path);
    const recordFile = strandedRecord(real) ?? recordPath(real);
    const text = await readFile(recordFile, 'utf8').catch((error) => {
      throw error.code === 'ENOENT'
        ? new InputError(`${path} has no ${recordPath(path)} beside it to give its names and settings`)
        : fileFault('read', recordFile, error);
    });
    const record = parseRecord(recordPath(path), text);
    const { size } = await handle.stat();
    for (const dtype of DTYPES) {
      const file = new MatrixFile(handle, { ...shapeOf(record), dtype });
      const expected = headerOf(file.layout);
      const { buffer } = await handle.read(Buffer.alloc(expected.length), 0, expected.length, 0);
      const isWhole = size === bytesOf(file.layout) && buffer.equals(expected);
      if (isWhole && checksumOf(file, record, record.version) === record.checksum) {
        return await work({ path, record, file });
      }
    }
    throw new InputError(`${path} is not the matrix that ${recordPath(path)} describes; one of them was changed`);
  } finally {
    await handle.close();
  }
}

/** A matrix that `writeMatrix` or the command line stored, with its names and settings. */
export function readStoredMatrix(path: string): Promise<NamedMatrix & { readonly settings: MatrixSettings }> {
  return withStored(path, readWhole);
}

/**
 * Stored distances. Given `inputs`, it returns the distances among those, in their order and under their names:
 * a diagram is found by its bars, and they may be any of the stored ones.
 */
export function readDistances(path: string, inputs?: readonly DiagramInput[]): Promise<DistanceMatrix> {
  return withStored(path, async (stored) => {
    const start = performance.now();
    const settings = storedDistanceSettings(stored);
    const matrix = inputs ? await readAmong(stored, toDiagrams(inputs)) : readWhole(stored);
    const seconds = (performance.now() - start) / 1000;
    const counts = { pairs: 0, threadSeconds: 0, provedFromGpu: 0, repaired: 0, solvedOnCpu: 0 };
    return { ...matrix, settings, stats: { ...counts, backend: 'cpu', adapter: null, seconds } };
  });
}

export function storedDistanceSettings({ path, record }: Stored): DistanceSettings {
  if (isKernel(record.settings)) throw new InputError(`${path} holds a Gram matrix, not distances`);
  return record.settings;
}

export function readWhole({ record, file }: Stored): NamedMatrix & { settings: MatrixSettings } {
  const { rows, columns } = zeroMatrix(file.layout.rows, file.layout.columns);
  return {
    rows,
    columns,
    values: file.readTile({ row: 0, column: 0, rows, columns }),
    rowNames: record.rows.names,
    columnNames: (record.columns ?? record.rows).names,
    settings: record.settings,
  };
}

/** The stored place of each digest, or -1. */
export function placesOf(digests: readonly string[], stored: readonly string[]): Int32Array {
  const places = new Map(stored.map((digest, index) => [digest, index]));
  return Int32Array.from(digests, (digest) => places.get(digest) ?? -1);
}

export function checkSameFiltration({ path, record }: Stored, diagrams: readonly Diagram[]): void {
  const filtration = commonFiltration(diagrams);
  if (filtration && record.filtration && describeFiltration(filtration) !== record.filtration) {
    throw new InputError(
      `${path} is of ${record.filtration} diagrams, and these are ${describeFiltration(filtration)}`,
    );
  }
}

/** The first channel in which a diagram has bars, but for those of `settings`. */
export function otherChannel({ bars }: Diagram, settings: MatrixSettings): Channel | undefined {
  return bars.find((list) => list.points.length > 0 && !isChosen(list, settings));
}

/** Says what `otherChannel` found, and what to do about it. */
export function otherBars(diagram: Diagram, settings: MatrixSettings): string {
  const other = otherChannel(diagram, settings) as Channel;
  const [where, flag] = settings.channels
    ? [`channel ${channelKey(other)}`, `--channel ${settings.channels}`]
    : [`dimension ${other.dimension}`, `--dimension ${settings.dimensions}`];
  return `${diagram.name} has bars in ${where}, unlike the stored diagrams; ${flag} leaves them out`;
}

async function readAmong(stored: Stored, inputs: readonly Diagram[]): Promise<NamedMatrix> {
  const { path, file } = stored;
  const diagrams = selectBars(inputs, stored.record.settings);
  if (stored.record.columns) throw new InputError(`${path} holds distances between two sets, not among one`);
  checkSameFiltration(stored, diagrams);
  const { record } = await withContext({}, (context) => recognising(context, stored, inputs));
  const { names, digests } = sideOf(diagrams);
  const places = placesOf(digests, record.rows.digests);
  // Where the filtration is known, the dimensions to compute were a choice, and more may have been computed since.
  const wider = inputs.find((input) => !input.filtration && otherChannel(input, record.settings) !== undefined);
  if (record.allDimensions && wider) {
    throw new InputError(`${path} does not hold ${wider.name}: ${otherBars(wider, record.settings)}`);
  }
  const absent = names[places.indexOf(-1)];
  if (absent !== undefined) {
    const how = record.rows.names.includes(absent) ? 'had other bars when it was stored in' : 'is not in';
    throw new InputError(`${absent} ${how} ${path}`);
  }
  return { ...gather(file, places, places), rowNames: names, columnNames: names };
}
