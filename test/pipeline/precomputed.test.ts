import { describe, expect, test } from 'vitest';
import { distanceMatrix, fit, gramMatrix, matrixToCsv, modelFromJson, modelToJson, predict } from '../../src/index.ts';
import { reply, scratch, topokernel } from '../batch/support.ts';
import { expected, manhattan, testPart, trainPart } from '../learn/support.ts';
import { assertAllClose, assertClose } from '../support/numbers.ts';
import { loops, quiet } from './support.ts';

const quick = { ...quiet, folds: 3 };
const valuesOf = (rows) => rows.map(({ prediction }) => prediction);
const stored = async (model) => modelFromJson(modelToJson(await model));
const { diagrams, targets, classes } = loops(40, 1);
const fresh = [...loops(6, 2).diagrams, ...loops(1, 3, 9).diagrams];
const h1 = { dimensions: [1] };

describe('a Gram matrix', () => {
  const { points, bandwidth, regularisation } = expected;
  const gramOf = (rows, power) =>
    rows.map((row) => [...manhattan([row], trainPart(points)).values].map((d) => Math.exp(-(d ** power) / bandwidth)));
  const options = { ...quick, precomputed: 'gram', regularisation };

  test("that is indefinite gives NumPy's Krein ridge", async () => {
    const model = await stored(fit(gramOf(trainPart(points), 2), { ...options, targets: trainPart(expected.targets) }));
    assertAllClose(valuesOf(await predict(model, gramOf(testPart(points), 2), quiet)), expected.kreinRidge);
  });

  test("that is positive definite gives the votes of scikit-learn's SVC", async () => {
    const labels = trainPart(expected.classes).map(String);
    const model = await stored(fit(gramOf(trainPart(points), 1), { ...options, targets: labels, model: 'krein-svm' }));
    expect(valuesOf(await predict(model, gramOf(testPart(points), 1), quiet))).toEqual(
      expected.svmOnLaplacian.map(String),
    );
  });

  test('with negative entries and no positive diagonal is learnt from, at any scale', async () => {
    const xs = targets.map((_, i) => Math.sin(i));
    for (const scale of [1, 1e-12]) {
      const rows = (places) => places.map((x) => xs.map((y) => -scale * Math.abs(x - y)));
      const model = await fit(rows(xs), { ...quick, precomputed: 'gram', targets: xs.map((x) => x * x) });
      expect(Math.abs((await predict(model, rows([0.5]), quiet))[0].prediction - 0.25)).toBeLessThan(0.02);
    }
  });

  test('flags items that are unlike all, or beyond all', async () => {
    const gram = await gramMatrix(diagrams, { kernel: 'laplacian', ...h1 });
    const model = await stored(fit(gram, { ...quick, precomputed: 'gram', targets }));
    const cross = await gramMatrix([diagrams[0], fresh.at(-1)], { ...gram.settings, against: diagrams });
    expect((await predict(model, cross, quiet)).map(({ inDomain }) => inDomain)).toEqual([true, false]);
    expect((await predict(model, { ...cross, values: cross.values.map((k) => 2 * k) }, quiet))[0].inDomain).toBe(false);
  });
});

test.each([{}, { landmarks: 12 }, { targets: classes }, { model: 'knn' }])(
  'a distance matrix gives what its diagrams give, with %j, and columns are found by name',
  async (options) => {
    const own = await stored(
      fit(await distanceMatrix(diagrams, h1), { ...quick, precomputed: 'distances', targets, ...options }),
    );
    const model = await fit(diagrams, { ...quick, ...h1, targets, model: 'best-single', ...options });
    // Only diagrams give a line to compare with.
    expect(own.validation).toEqual({ ...model.validation, baselines: model.validation.baselines.slice(0, -1) });
    const cross = await distanceMatrix(fresh, { ...h1, against: [...loops(3, 7).diagrams, ...diagrams].reverse() });
    expect(await predict(own, cross, quiet)).toEqual(await predict(model, fresh, quiet));
  },
);

test.each(['gram', 'distances'])('equal rows of a %s matrix share a fold', async (precomputed) => {
  const twice = [...diagrams, ...diagrams.map((diagram) => ({ ...diagram, name: `${diagram.name}b` }))];
  const matrix = await (precomputed === 'gram' ? gramMatrix(twice, { kernel: 'gaussian' }) : distanceMatrix(twice));
  const { repeats, validation } = await fit(matrix, { ...quick, precomputed, targets: [...targets, ...targets] });
  expect(repeats).toBe(40);
  assertAllClose(validation.predictions.slice(40), validation.predictions.slice(0, 40));
});

const line = [0, 1, 3, 7].map((x, _, all) => all.map((y) => Math.abs(x - y)));
const similar = line.map((row) => row.map((d) => 3 - d));
test.each([
  [line, { precomputed: 'gram' }, 'holds distances'],
  [similar.map((row) => row.map(Math.exp)), { precomputed: 'distances' }, 'from itself'],
  [line.slice(1), { precomputed: 'distances' }, 'is 3 × 4'],
  [line.with(0, [0, 2, 3, 7]), { precomputed: 'distances' }, 'not symmetric'],
  [line.with(0, [0, 1, 3]), { precomputed: 'distances' }, 'row 2'],
  [similar.with(0, [3, 2, 0, null]), { precomputed: 'gram' }, 'item 1 has a kernel value of NaN'],
  [similar, { precomputed: 'gram', bandwidth: 1 }, 'bandwidth does not apply'],
  [similar, { precomputed: 'gram', model: 'knn' }, 'knn needs distances'],
  [similar, { precomputed: 'gram', model: 'nadaraya-watson' }, 'negative'],
  [line, { precomputed: 'distances', dimensions: [1] }, 'dimensions does not apply'],
  [line, { precomputed: 'distances', kernel: 'image' }, 'needs the diagrams'],
  [line, { kernel: 'precomputed' }, 'set precomputed to gram'],
  [{ rows: 4, columns: 4, values: line.flat() }, {}, 'give fit the precomputed option'],
])('fit refuses a bad matrix or option, case %#', async (matrix, options, message) => {
  await expect(fit(matrix, { targets: [1, 2, 3, 4], ...options })).rejects.toThrow(message);
});

test('predict refuses a matrix that lacks a training item', async () => {
  const model = await fit(await distanceMatrix(diagrams), { ...quick, precomputed: 'distances', targets });
  await expect(predict(model, await distanceMatrix(fresh, { against: diagrams.slice(1) }))).rejects.toThrow(
    'no column for "loop-1-0"',
  );
  await expect(predict(model, [[1, 2]])).rejects.toThrow('each of the 40 training items');
  await expect(predict(model, fresh)).rejects.toThrow('precomputed matrix');
});

test('the commands take named matrices, joined to a table in another order', async () => {
  const gram = await gramMatrix(diagrams, { kernel: 'gaussian', ...h1 });
  const cross = await gramMatrix(fresh, { ...gram.settings, against: diagrams });
  const rows = diagrams.map(({ name }, i) => `${name},${targets[i]}\n`).reverse();
  const text = (matrix) => [...matrixToCsv(matrix)].join('');
  const path = scratch({ 'k.csv': text(gram), 'new.csv': text(cross), 'y.csv': `name,y\n${rows.join('')}` });
  const summary = await reply(
    topokernel(path, 'fit k.csv --precomputed gram --targets y.csv --target y --folds 3 -o m.json --json'),
  );
  const model = await fit(gram, { ...quick, precomputed: 'gram', targets });
  assertClose(summary.cvRss, model.validation.rss);
  const { predictions } = await reply(topokernel(path, 'predict m.json new.csv --json'));
  assertAllClose(valuesOf(predictions), valuesOf(await predict(model, cross, quiet)));
});

test('a matrix without names is joined in order only when that is asked for', async () => {
  const rowsOf = (places) => places.map((x) => `${targets.map((y) => 1 + x * y).join()}\n`).join('');
  const path = scratch({
    'k.csv': rowsOf(targets),
    'new.csv': rowsOf([0.3, -0.2]),
    'y.csv': `y\n${targets.join('\n')}\n`,
  });
  const command = 'fit k.csv --precomputed gram --targets y.csv --target y --folds 3 -o m.json --json';
  expect((await topokernel(path, command).exit).stderr).toContain('give --in-order');
  await reply(topokernel(path, `${command} --in-order`));
  const { predictions } = await reply(topokernel(path, 'predict m.json new.csv --json'));
  assertAllClose(valuesOf(predictions), [0.3, -0.2], 1e-4);
});
