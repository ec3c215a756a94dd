// Writes random numbers as CSV: as diagrams of `bars` rows each, or else as a matrix. Replies with the time.
import { readFileSync } from 'node:fs';
import { randomLcg } from 'd3-random';
import { diagramsToCsv, matrixToCsv } from '../../dist/index.js';
import { writeOutput } from '../../dist/node.js';

const { path, seed, rows, columns, bars } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const random = randomLcg(seed);
const numbers = (length) => new Float64Array(length).map((_, i) => (i % 2) + random());
const names = Array.from({ length: rows / (bars ?? 1) }, (_, i) => `item-${i}`);
const data = bars
  ? names.map((name) => ({ name, bars: [{ dimension: 1, points: numbers(2 * bars) }] }))
  : { rows, columns, values: numbers(rows * columns), rowNames: names, columnNames: names };

const start = performance.now();
await writeOutput(path, bars ? diagramsToCsv(data) : matrixToCsv(data));
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000 }));
