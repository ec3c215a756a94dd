// Reads one file or folder. Replies with the time, and a sum of all that was read or else the refusal.
import { readFileSync } from 'node:fs';
import { joinTargets } from '../../dist/index.js';
import { readItems, readMatrix, readTable } from '../../dist/node.js';

const { path, options, isMatrix, targets } = JSON.parse(readFileSync(process.argv[2], 'utf8'));

async function readArrays() {
  if (targets) {
    const items = Array.from({ length: targets }, (_, i) => ({ name: `item-${i}` }));
    return [joinTargets(items, await readTable(path), { target: 'y' }).targets];
  }
  if (isMatrix) return [(await readMatrix(path)).values];
  const items = await readItems(path, options);
  return items.flatMap(
    (item) => item.bars?.map(({ points }) => points) ?? [item.coordinates ?? item.lower ?? item.values],
  );
}

const start = performance.now();
try {
  const arrays = await readArrays();
  const seconds = (performance.now() - start) / 1000;
  const sum = arrays.reduce((total, array) => array.reduce((part, value) => part + value, total), 0);
  console.log(JSON.stringify({ seconds, sum }));
} catch (error) {
  if (error.name !== 'InputError') throw error;
  console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, refusal: error.message }));
}
