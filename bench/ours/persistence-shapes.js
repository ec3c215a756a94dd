// Times the first call on samples in memory, and the best of some later ones.
import { readFileSync } from 'node:fs';
import { barsOf, Engine, persistenceDiagrams } from '../../dist/index.js';

const typed = (key, value) =>
  /^(coordinates|cell|lengths|vertexValues|values)$/.test(key)
    ? Float64Array.from(value)
    : /^(ends|faces)$/.test(key)
      ? Int32Array.from(value)
      : value;
const { samples, options } = JSON.parse(readFileSync(process.argv[2], 'utf8'), typed);
const engine = new Engine();
const seconds = [];
let diagrams;
while (seconds.length < (seconds[0] > 0.5 ? 2 : 8)) {
  const start = performance.now();
  diagrams = await persistenceDiagrams(samples, { ...options, dimensions: [0, 1, 2], engine });
  seconds.push((performance.now() - start) / 1000);
}
await engine.close();
const bars = diagrams.flatMap((diagram) => barsOf(diagram));
const total = bars.reduce((sum, [birth, death]) => sum + death - birth, 0);
const latest = bars.reduce((most, [, death]) => Math.max(most, death), 0);
console.log(JSON.stringify({ first: seconds[0], later: Math.min(...seconds.slice(1)), total, latest }));
