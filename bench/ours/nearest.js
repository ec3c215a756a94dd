// Times the nearest neighbours within a set, or with no `k` its whole matrix, in a fresh process.
import { readFileSync } from 'node:fs';
import { distanceMatrix, nearestDiagrams } from 'topokernel';

const { diagrams, k, metric } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const options = { metric, backend: 'cpu' };
const start = performance.now();
const result = await (k ? nearestDiagrams(diagrams, undefined, { ...options, k }) : distanceMatrix(diagrams, options));
const seconds = (performance.now() - start) / 1000;
const count = diagrams.length;
const nearest = diagrams.map((_, i) =>
  k ? result.neighbours[i][0].distance : result.values.subarray(i * count, (i + 1) * count).toSorted()[1],
);
console.log(JSON.stringify({ seconds, nearest, solved: result.solved }));
