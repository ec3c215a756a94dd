// node bench/scores.js [EXAMPLE...] prints the tables of docs/examples.md. Run `npm run build` first.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import {
  diagramsOf,
  distanceMatrix,
  fit,
  joinTargets,
  modelWeights,
  orbits,
  predict,
  scorePredictions,
} from '../dist/index.js';
import { readItems, readTable } from '../dist/node.js';
import { sharedPath, table } from './harness.js';

const OTHER_KERNELS = ['sliced', 'scale-space', 'weighted-gaussian', 'fisher', 'image', 'landscape'];

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const weightiest = (model) => `${modelWeights(model)[0].kernel}, ${modelWeights(model)[0].channel}`;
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
  async molecules() {
    const columns = ['data', 'target', 'test set', 'MAE', 'RMSE', 'nested MAE', "the line's", 'intervals', 'covered'];
    const printRow = table('The default model on molecules', columns);
    for (const [data, target, tests] of [
      ['qm7', 'energy', ['test']],
      ['dft-fullerenes', 'binding_eV_per_atom', ['test', 'c60']],
      ['dft-fullerenes', 'total_eV', ['test', 'c60']],
    ]) {
      const read = async (part) =>
        joinTargets(await readItems(sharedPath(`data/${data}/${part}.xyz.gz`)), undefined, { target });
      const train = await read('train');
      const model = await fit(train.items, { targets: train.targets });
      const { mae: nested, baselines } = model.validation;
      for (const part of tests) {
        const { items, targets } = await read(part);
        const { mae, rmse, intervals, covered } = scorePredictions(model, await predict(model, items), targets);
        printRow(data, target, part, mae, rmse, nested, baselines.at(-1).mae, intervals, covered);
      }
    }
  },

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
    const printRow = table('SHREC 2010', ['signature', 'greatest weight', 'nested accuracy', 'commonest class']);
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
      printRow(signature, weightiest(model), percent(accuracy), percent(baselines[0].accuracy));
    }
  },

  async orbits() {
    const printRow = table('Orbits of the linked twist map', ['seed', 'model', 'nested accuracy', 'commonest class']);
    for (const seed of [1, 2, 3]) {
      const items = orbits({ count: 250, points: 300, seed });
      for (const model of ['mixture', 'best-single']) {
        const { validation } = await fit(items, { targets: items.map(({ rate }) => rate), classify: true, model });
        printRow(seed, model, percent(validation.accuracy), percent(validation.baselines[0].accuracy));
      }
    }
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(examples)) {
  if (!examples[name]) throw new Error(`There is no example ${name}; choose from ${Object.keys(examples).join(', ')}.`);
  await examples[name]();
}
