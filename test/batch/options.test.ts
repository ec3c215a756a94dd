import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { estimateMatrix, matrixTiles, runWorker, writeGramFromDistances, writeMatrix } from '../../src/batch/index.ts';
import { distanceMatrix, KERNELS } from '../../src/index.ts';
import { randomDiagrams } from '../kernel/support.ts';
import { scratch } from './support.ts';

const diagrams = randomDiagrams([3, 4, 5]);
const distances = await distanceMatrix(diagrams);
const calls = {
  writeMatrix: (path, options) => writeMatrix(path, diagrams, options),
  estimateMatrix: (path, options) => estimateMatrix(path, diagrams, options),
  matrixTiles: (_, options) => matrixTiles(diagrams, options).next(),
  writeGramFromDistances: (path, options) => writeGramFromDistances(path, path, { kernel: 'gaussian', ...options }),
  runWorker: (_, options) => runWorker({ queue: 'none', ...options }),
};

test.each([
  ['writeMatrix', { dimension: 1 }, 'writeMatrix has no option "dimension"; did you mean "dimensions"?'],
  ['estimateMatrix', { tilesize: 2 }, 'estimateMatrix has no option "tilesize"; did you mean "tileSize"?'],
  ['matrixTiles', { dtype: 'float32' }, 'matrixTiles has no option "dtype"'],
  ['writeGramFromDistances', { bandwith: 1 }, 'did you mean "bandwidth"?'],
  ['writeGramFromDistances', { extend: 'm.npy' }, 'has no option "extend"'],
  ['runWorker', { idle: 1 }, 'runWorker has no option "idle"; did you mean "idleSeconds"?'],
  ['writeMatrix', { bandwidth: 1 }, 'bandwidth needs the option kernel'],
  ['writeMatrix', { distances }, 'distances needs the option kernel'],
  ['writeMatrix', { queueName: 'mine' }, 'queueName needs the option queue'],
  ['writeMatrix', { kernel: 'scale-space', bandwidth: 1, order: 7 }, 'order does not apply to the scale-space kernel'],
  ['estimateMatrix', { kernel: 'fisher', distances }, 'distances do not apply to the fisher kernel'],
  ['writeMatrix', { kernel: 'gaussian', distances, extend: 'm.npy' }, 'extend does not apply to distances'],
])('%s refuses an option that would be ignored (%#)', async (caller, options, message) => {
  const path = scratch();
  await expect(calls[caller](path('m.npy'), options)).rejects.toThrow(message);
  expect(readdirSync(path())).toEqual([]);
});

test.each([undefined, ...KERNELS])('the settings of a result are valid options, with the kernel %s', async (kernel) => {
  const path = scratch();
  const { settings } = await writeMatrix(path('m.npy'), diagrams, { kernel });
  expect((await writeMatrix(path('again.npy'), diagrams, settings)).settings).toEqual(settings);
});

test('onBlock, an option of distanceMatrix, is given each block', async () => {
  const entries: number[] = [];
  const onBlock = ({ row, column, values }) => row !== column && entries.push(...values);
  await writeMatrix(scratch()('m.npy'), diagrams, { tileSize: 1, onBlock });
  expect(entries).toEqual([1, 2, 5].map((place) => distances.values[place]));
});
