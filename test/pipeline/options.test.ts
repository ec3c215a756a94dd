// Every option either works or is refused by name.
import { expect, test } from 'vitest';
import * as library from '../../src/index.ts';
import { diagramFigure, reportHtml } from '../../src/report/index.ts';
import { assertClose } from '../support/numbers.ts';
import { circles, loops, quiet } from './support.ts';

const { compare, distanceMatrix, fit, fitSmoother, gramMatrix, predict, prepareKernel } = library;
const { diagrams, targets, classes } = loops(20, 1);
const { clouds } = circles(2, 1);
const distances = await distanceMatrix(diagrams);
const model = await fit(diagrams, { ...quiet, targets, folds: 2 });

test.each([
  [() => fit(diagrams, { targets, kernels: ['sliced'] }), 'did you mean "kernel"'],
  [() => fit(diagrams, { targets, group: classes }), 'did you mean "groups"'],
  [() => fit(diagrams, { targets, dimension: 1 }), 'did you mean "dimensions"'],
  [() => fit(diagrams, { targets, regularization: 1 }), 'did you mean "regularisation"'],
  [() => fit(diagrams, { targets, resolution: 5 }), 'only to image and landscape'],
  [() => fit(diagrams, { targets, directions: 5 }), 'directions does not apply to the wasserstein'],
  [() => fit(diagrams, { targets, kernel: 'sliced', order: 1 }), 'order does not apply to the sliced kernel'],
  [() => fit(diagrams, { targets, kernel: 'image', distances }), 'distances do not apply to the image kernel'],
  [() => compare(diagrams, { targets, kernel: 'sliced' }), 'did you mean "kernels"'],
  [() => compare(diagrams, { targets, kernels: ['fisher'], levels: 2 }), 'only to landscape'],
  [() => predict(model, diagrams, { coverge: 0.5 }), 'did you mean "coverage"'],
  [() => gramMatrix(diagrams, { kernel: 'scale-space', order: 7 }), 'order does not apply to the scale-space kernel'],
  [() => gramMatrix(diagrams, { kernel: 'fisher', distances }), 'distances do not apply'],
  [() => gramMatrix(diagrams, { kernel: 'gaussian', bandwith: 1 }), 'did you mean "bandwidth"'],
  [() => prepareKernel(diagrams, { kernel: 'gaussian', repair: 'clip' }), 'has no option "repair"'],
  [() => library.kernelValue([], [], { kernel: 'gaussian', bandwidth: 1, against: [] }), 'has no option "against"'],
  [() => library.gramFromDistances(distances, { kernel: 'gaussian', repair: 'clip' }), 'has no option "repair"'],
  [() => library.persistenceImages(diagrams, { levels: 2 }), 'has no option "levels"'],
  [() => library.persistenceLandscapes(diagrams, { level: 2 }), 'did you mean "levels"'],
  [() => library.persistenceDiagrams(clouds, { dimension: 0 }), 'did you mean "dimensions"'],
  [() => library.diagramsOf(diagrams, { essentials: 'drop' }), 'did you mean "essential"'],
  [() => library.orbits({ count: 1, points: 5, sead: 2 }), 'did you mean "seed"'],
  [() => fitSmoother(distances, { targets, group: classes }), 'did you mean "groups"'],
  [() => library.frechetMean(diagrams, { order: 1 }), 'has no option "order"'],
  [() => library.permutationTest(distances, { groups: classes, permutation: 9 }), 'did you mean "permutations"'],
  [() => library.classicalScaling(distances, { axis: 3 }), 'did you mean "axes"'],
  [() => diagramFigure(diagrams[0], { titel: 'x' }), 'did you mean "title"'],
])('%s is refused', (call, message) => expect(async () => call()).rejects.toThrow(message));

test.each([
  { kernel: 'sliced', metric: 'sliced', directions: 2 },
  { kernel: 'image', resolution: 3, smoothing: 0.5 },
  { kernel: 'fisher', smoothing: 0.05 },
  { kernel: 'weighted-gaussian', weightPower: 1, weightScale: 9 },
])('compare weighs by the kernel with its own options: %j', async ({ kernel, ...own }) => {
  const [{ bandwidth, looFitted }] = (await compare(diagrams, { targets, kernels: [kernel], ...own })).models;
  const weights = (await gramMatrix(diagrams, { kernel, bandwidth, ...own })).values.slice(0, 20).with(0, 0);
  assertClose(looFitted[0], weights.reduce((sum, w, j) => sum + w * targets[j], 0) / weights.reduce((a, b) => a + b));
});

test('kernels that are tried together each take their own options', async () => {
  const fitsOf = async (options) => (await compare(diagrams, { targets, ...options })).models;
  expect(await fitsOf({ kernels: ['gaussian', 'sliced'], order: 1, directions: 3 })).toEqual([
    ...(await fitsOf({ kernels: ['gaussian'], order: 1 })),
    ...(await fitsOf({ kernels: ['sliced'], directions: 3 })),
  ]);
});

test('compare computes no distances for a kernel that has no use for them, and the report still draws them', async () => {
  const stages = new Set();
  const comparison = await compare(diagrams, {
    targets,
    kernels: ['landscape'],
    onProgress: ({ stage }) => stages.add(stage),
  });
  expect([stages.has('kernel'), stages.has('distances'), comparison.distances]).toEqual([true, false, undefined]);
  expect(await reportHtml(comparison)).toContain('Clustering');
});

test('scale-space stores a tolerance only if it has one', async () => {
  const settingsAt = async (tolerance) => (await gramMatrix(diagrams, { kernel: 'scale-space', tolerance })).settings;
  expect(await settingsAt(0)).not.toHaveProperty('tolerance');
  expect((await settingsAt(1e-3)).tolerance).toBe(1e-3);
});

test('a matrix between two sets gets no bandwidth of its own', async () => {
  const cross = await distanceMatrix(diagrams.slice(0, 3), { against: diagrams });
  expect(() => library.gramFromDistances(cross, { kernel: 'gaussian' })).toThrow("training matrix's bandwidth");
});

test('a result of joinTargets can be passed whole, if the inputs are in its order', async () => {
  const table = await library.parseTable(
    't.csv',
    `name,y\n${diagrams.map(({ name }, i) => `${name},${targets[i]}\n`).join('')}`,
  );
  const joined = library.joinTargets(diagrams, table, { target: 'y' });
  expect((await fit(diagrams, { ...joined, ...quiet, folds: 2 })).validation).toEqual(model.validation);
  expect(await predict(model, diagrams, library.joinTargets(diagrams, table, {}))).toHaveLength(20);
  await expect(compare(diagrams.toReversed(), joined)).rejects.toThrow('in another place');
});
