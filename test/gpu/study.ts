import { distanceMatrix, parseItems, parseMatrix } from '../../src/index.ts';
import { assertAllClose } from '../support/numbers.ts';

/** Runs the fullerene study on the GPU backend in any runtime, checks it against a reference, and returns its stats. */
export async function checkStudy(diagramsCsv, referenceNpy) {
  const { values, stats } = await distanceMatrix(await parseItems('study.csv', diagramsCsv), { backend: 'gpu' });
  assertAllClose(values, (await parseMatrix('reference.npy', referenceNpy)).values);
  return stats;
}
