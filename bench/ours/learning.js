// Times compare or fit in the library, on molecules from files, or on generated orbits.
import { readFileSync } from 'node:fs';
import { compare, diagramsOf, distanceMatrix, fit, joinTargets, orbits } from '../../dist/index.js';
import { readItems, readTable } from '../../dist/node.js';

const request = JSON.parse(readFileSync(process.argv[2], 'utf8'));

async function load() {
  const { files, table, target, group } = request;
  if (files) return joinTargets(await readItems(files), await readTable(table), { target, group });
  const items = orbits(request.orbits);
  return { items, targets: items.map(({ rate }) => rate) };
}

const { items, targets, groups } = await load();
const diagrams = await diagramsOf(items, { dimensions: request.dimensions });
const distances = [];
for (const dimension of request.given ? request.dimensions : []) {
  distances.push(await distanceMatrix(diagrams, { dimensions: [dimension] }));
}

const start = performance.now();
let validationStart;
const onProgress = ({ stage }) => {
  if (stage === 'validation') validationStart ??= performance.now();
};
const reply = {};
if (request.work === 'search') {
  const { models } = await compare(diagrams, { targets, groups, distances: distances[0] });
  reply.looRss = models.map(({ looRss }) => looRss);
} else {
  const { validation } = await fit(diagrams, {
    targets,
    distances,
    model: 'best-single',
    seed: request.seed,
    onProgress,
  });
  Object.assign(reply, { rss: validation.rss, baseline: validation.baselines[0].rss });
  reply.learningSeconds = (performance.now() - validationStart) / 1000;
}
console.log(JSON.stringify({ ...reply, seconds: (performance.now() - start) / 1000 }));
