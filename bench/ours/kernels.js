// Times one Gram matrix or set of feature vectors in a fresh process, compilation included.
import { readFileSync } from 'node:fs';
import { gramMatrix, persistenceImages, persistenceLandscapes } from '../../dist/index.js';

const { diagrams, kernel, options } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const vectorise = { image: persistenceImages, landscape: persistenceLandscapes }[kernel];
const start = performance.now();
const { values, columns, settings } = vectorise
  ? vectorise(diagrams, options)
  : await gramMatrix(diagrams, { ...options, kernel, backend: 'cpu' });
const seconds = (performance.now() - start) / 1000;
console.log(JSON.stringify({ seconds, settings, row: [...values.subarray(0, columns)] }));
