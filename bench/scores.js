// node bench/scores.js [EXAMPLE...] prints the tables of docs/examples.md. Run `npm run build` first.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { diagramsOf, distanceMatrix, fit, joinTargets, orbits } from '../dist/index.js';
import { readItems, readTable } from '../dist/node.js';
import { sharedPath, table } from './harness.js';

const OTHER_KERNELS = ['sliced', 'scale-space', 'weighted-gaussian', 'fisher', 'image', 'landscape'];

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const chosen = ({ estimator, kernel }) => `${estimator.model}, ${kernel.kernel}`;
const homology = ({ kernel }) => kernel.dimensions.map((dimension) => `H${dimension}`).join(' + ');
const distancesByDimension = async (diagrams, dimensions) => {
  const matrices = [];
  for (const dimension of dimensions) matrices.push(await distanceMatrix(diagrams, { dimensions: [dimension] }));
  return matrices;
};

async function study() {
  const files = Array.from({ length: 10 }, (_, i) => sharedPath('data/fullerene-msu/xyz', `C${30 + 2 * i}.xyz`));
  const energies = await readTable(sharedPath('data/fullerene-msu/index.csv'));
  const { items, targets } = joinTargets(await readItems(files), energies, { target: 'curvature_energy_eV' });
  return { diagrams: await diagramsOf(items, { dimensions: [0, 1, 2] }), targets };
}

const examples = {
  async kernels() {
    const { diagrams, targets } = await study();
    const printRow = table('Nested RSS on the fullerenes, H1', ['kernel', 'Nadaraya-Watson', 'Krein ridge']);
    for (const kernel of ['gaussian', 'laplacian', ...OTHER_KERNELS]) {
      const rss = async (model) => (await fit(diagrams, { targets, dimensions: [1], kernel, model })).validation.rss;
      printRow(kernel, await rss('nadaraya-watson'), await rss('krein-ridge'));
    }
  },

  async landmarks() {
    const printRow = table('Landmarks against the full model', ['data', 'landmarks', 'nested RSS', 'RMSE over full']);
    const twists = orbits({ count: 2000, points: 50 });
    const sets = [
      { name: '536 fullerenes', ...(await study()), dimensions: [0, 1, 2], counts: [536, 200, 100, 50] },
      {
        name: '2,000 orbits',
        diagrams: await diagramsOf(twists, { dimensions: [0, 1] }),
        targets: twists.map(({ rate }) => rate),
        dimensions: [0, 1],
        counts: [2000, 500, 200, 50],
      },
    ];
    for (const { name, diagrams, targets, dimensions, counts } of sets) {
      const distances = await distancesByDimension(diagrams, dimensions);
      let full;
      for (const landmarks of counts) {
        const { rss } = (await fit(diagrams, { targets, distances, landmarks })).validation;
        full ??= rss;
        printRow(name, landmarks === diagrams.length ? 'all' : landmarks, rss, Math.sqrt(rss / full).toFixed(3));
      }
    }
  },

  async shapes() {
    const printRow = table('SHREC 2010', ['signature', 'chosen', 'scales', 'nested accuracy', 'commonest class']);
    for (const signature of ['HKS', 'WKS']) {
      const shapes = JSON.parse(gunzipSync(readFileSync(sharedPath(`data/shrec10-diagrams/${signature}.json.gz`))));
      const diagrams = shapes.map(({ shape, diagrams: scales }) => ({
        name: shape,
        bars: scales.map((pairs, k) => ({
          channel: `scale-${k + 1}`,
          dimension: null,
          points: Float64Array.from(pairs.flat()),
        })),
      }));
      const model = await fit(diagrams, { targets: shapes.map(({ label }) => label), classify: true });
      const { accuracy, baselines } = model.validation;
      const scales = model.kernel.channels.length > 1 ? 'all' : model.kernel.channels[0];
      printRow(signature, chosen(model), scales, percent(accuracy), percent(baselines[0].accuracy));
    }
  },

  async orbits() {
    const columns = ['orbits × points', 'kernels tried', 'chosen', 'homology', 'nested accuracy', 'commonest class'];
    const printRow = table('Orbits of the linked twist map', columns);
    for (const [count, points, kernel] of [
      [250, 300, ['gaussian', 'laplacian']],
      [250, 300, ['sliced']],
      [250, 1000, ['sliced']],
    ]) {
      const items = orbits({ count, points });
      const model = await fit(items, { targets: items.map(({ rate }) => rate), classify: true, kernel });
      const { accuracy, baselines } = model.validation;
      const scores = [accuracy, baselines[0].accuracy].map(percent);
      printRow(`${count} × ${points}`, kernel.join(', '), chosen(model), homology(model), ...scores);
    }
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(examples)) {
  if (!examples[name]) throw new Error(`There is no example ${name}; choose from ${Object.keys(examples).join(', ')}.`);
  await examples[name]();
}
