import type { DiagramInput } from '../diagram/diagram.ts';
import { type Estimate, estimateMatrix as estimate } from './estimate.ts';
import { checkBatchOptions, WRITE_OPTIONS } from './options.ts';
import type { WriteOptions } from './write.ts';

export type { Block } from '../compute/tiles.ts';
export type { Estimate } from './estimate.ts';
export { runWorker, type WorkerOptions } from './queue/worker.ts';
export { readDistances, readStoredMatrix } from './read.ts';
export { writeGramFromDistances } from './stored-gram.ts';
export { matrixTiles, type WriteOptions, type WrittenMatrix, writeMatrix } from './write.ts';

/** What `writeMatrix` would need, given the same arguments. It writes nothing. */
export async function estimateMatrix(
  path: string,
  inputs: readonly DiagramInput[],
  options: WriteOptions = {},
): Promise<Estimate> {
  checkBatchOptions('estimateMatrix', options, WRITE_OPTIONS);
  return estimate(path, inputs, options);
}
