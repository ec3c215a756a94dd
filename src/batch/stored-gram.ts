// Gram matrices from distances in a file, with no diagrams and no distance computed.
import { withContext } from '../compute/context.ts';
import { checkPositive, InputError } from '../core/errors.ts';
import type { Matrix, NamedMatrix } from '../core/matrix.ts';
import { givenNames, pick } from '../core/options.ts';
import { readMatrix } from '../io/node/read.ts';
import { bandwidthRange, SAMPLED_ITEMS, spreadIndices } from '../kernel/bandwidth.ts';
import { distanceCosts } from '../kernel/gram.ts';
import { gramFromCosts } from '../kernel/kernels/geodesic.ts';
import {
  conflictBetween,
  isDistanceKernel,
  KERNEL_OWN_OPTIONS,
  type KernelSettings,
  kernelParameters,
} from '../kernel/settings.ts';
import { checkRepair, repairSpectrum } from '../kernel/spectrum.ts';
import { gather } from './matrix-file.ts';
import { checkBatchOptions, STORED_GRAM_OPTIONS } from './options.ts';
import type { QueueOptions } from './queue/options.ts';
import { readWhole, type Stored, storedDistanceSettings, withStored } from './read.ts';
import { copyingSource } from './source.ts';
import { memorySource, type StoreOptions, store, type WrittenMatrix } from './write.ts';

export type StoredGramOptions = Pick<KernelSettings, 'kernel'> & Partial<KernelSettings>;

type Gram = NamedMatrix & { readonly settings: KernelSettings };

/** Streams the Gram matrix of stored distances to a .npy file, as `writeMatrix` does. */
export async function writeGramFromDistances(
  path: string,
  distancesPath: string,
  options: StoredGramOptions & Omit<StoreOptions, keyof QueueOptions>,
): Promise<WrittenMatrix> {
  checkBatchOptions('writeGramFromDistances', options, STORED_GRAM_OPTIONS);
  return withContext(options, (context) =>
    withStored(distancesPath, (stored) => {
      const { allDimensions, filtration, rows, columns } = stored.record;
      const settings = settingsFor(stored, options);
      const description = { settings, allDimensions, filtration, rows, columns };
      const source = settings.repair
        ? memorySource(description, gramOf(readWhole(stored), settings))
        : copyingSource(
            description,
            (tile) => gramOf({ ...tile, values: stored.file.readTile(tile) }, settings).values,
          );
      return store(context, path, source, { ...options, dtype: options.dtype ?? stored.file.layout.dtype });
    }),
  );
}

export function readGram(distancesPath: string, options: StoredGramOptions): Promise<Gram> {
  return withStored(distancesPath, (stored) => {
    const settings = settingsFor(stored, options);
    const distances = readWhole(stored);
    return { ...distances, ...gramOf(distances, settings), settings };
  });
}

/** For distances with no record: a CSV file, or another program's matrix. */
export async function gramOfForeignDistances(path: string, options: StoredGramOptions): Promise<Gram> {
  const [idle] = givenNames(pick(options, KERNEL_OWN_OPTIONS));
  if (idle) throw new InputError(`${idle} does not apply to ${path}, whose distances are taken as they are`);
  const { rowNames, columnNames, ...distances } = await readMatrix(path);
  const { rows, columns, values } = distances;
  const bad = values.findIndex((value) => !(value >= 0));
  if (bad >= 0) {
    throw new InputError(`${path}: row ${Math.floor(bad / columns) + 1} has ${values[bad]}, which is no distance`);
  }
  const numbered = (length: number): string[] => Array.from({ length }, (_, i) => `${i + 1}`);
  const names = { rowNames: rowNames ?? numbered(rows), columnNames: columnNames ?? numbered(columns) };
  const isCross = rows !== columns || names.rowNames.some((_, i) => values[i * (columns + 1)] !== 0);
  checkKernelSuits(path, options, isCross, rows);
  const { kernel, repair, bandwidth = bandwidthRange(distanceCosts(distances, options)).typical } = options;
  const settings = { kernel, bandwidth, ...(repair && { repair }) };
  return { ...gramOf(distances, settings), ...names, settings };
}

function settingsFor(stored: Stored, options: StoredGramOptions): KernelSettings {
  const { record, file, path } = stored;
  const { kernel, bandwidth, repair, ...rest } = options;
  const distances = storedDistanceSettings(stored);
  checkKernelSuits(path, options, record.columns !== undefined, file.layout.rows);
  const conflict = conflictBetween(distances, rest);
  if (conflict) throw new InputError(`${path} was made with ${conflict}`);
  const parameters = kernelParameters([], { ...distances, kernel });
  const sample = spreadIndices(file.layout.rows, SAMPLED_ITEMS);
  const chosen = bandwidth ?? bandwidthRange(distanceCosts(gather(file, sample, sample), parameters)).typical;
  return { ...parameters, bandwidth: checkPositive('bandwidth', chosen), ...(repair && { repair }) };
}

function checkKernelSuits(
  path: string,
  { kernel, bandwidth, repair }: StoredGramOptions,
  isCross: boolean,
  rows: number,
): void {
  if (!isDistanceKernel(kernel))
    throw new InputError(`the ${kernel} kernel needs diagrams, and ${path} holds distances`);
  if (repair !== undefined) checkRepair(repair, rows);
  if (isCross && (bandwidth === undefined || repair !== undefined)) {
    const need = repair === undefined ? "the training matrix's bandwidth" : 'the diagrams for a repair';
    throw new InputError(`${path} holds distances between two sets, so give ${need}`);
  }
}

function gramOf(distances: Matrix, settings: KernelSettings): Matrix {
  const gram = gramFromCosts(distanceCosts(distances, settings), settings.bandwidth);
  return settings.repair ? repairSpectrum(gram, settings.repair).gram : gram;
}
