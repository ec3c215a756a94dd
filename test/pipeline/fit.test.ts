import { describe, expect, test } from 'vitest';
import {
  diagramsOf,
  distance,
  distanceMatrix,
  fit,
  gramMatrix,
  modelFromJson,
  modelToJson,
  predict,
} from '../../src/index.ts';
import { KERNELS } from '../../src/kernel/settings.ts';
import { conformalRadius, domainRadius } from '../../src/learn/conformal.ts';
import { planFit } from '../../src/pipeline/fit-plan.ts';
import { assertAllClose, assertClose } from '../support/numbers.ts';
import { circles, loops, NOISE, quiet } from './support.ts';

const { diagrams, targets, classes } = loops(60, 1);
const fresh = loops(100, 2);
const quick = { ...quiet, folds: 3, dimensions: [1] };

const rmse = (predictions, wanted) =>
  Math.sqrt(predictions.reduce((sum, { prediction }, i) => sum + (prediction - wanted[i]) ** 2, 0) / wanted.length);
const share = (list, holds) => list.filter(holds).length / list.length;

/** Predicts with the fitted object and with its file, which must agree exactly. */
async function predictBothWays(model, inputs, options = {}) {
  const predictions = await predict(model, inputs, { ...quiet, ...options });
  expect(await predict(modelFromJson(modelToJson(model)), inputs, { ...quiet, ...options })).toEqual(predictions);
  return predictions;
}

describe('regression', () => {
  test('chooses the homology dimension that carries the target, and scores near the noise', async () => {
    const model = await fit(diagrams, { ...quiet, targets, model: 'best-single' });
    expect(model.kernel.dimensions).toEqual([1]);
    expect(Math.sqrt(model.validation.rss / targets.length)).toBeLessThan(1.5 * NOISE);
    expect(model.validation.baselines[0].rss).toBeGreaterThan(10 * model.validation.rss);
    expect(rmse(await predictBothWays(model, fresh.diagrams), fresh.targets)).toBeLessThan(1.5 * NOISE);
  });

  test('finds nothing in targets that are pure noise', async () => {
    const { validation } = await fit(diagrams, { ...quiet, folds: 5, targets: loops(60, 9).targets });
    expect(validation.rss).toBeGreaterThan(0.95 * validation.baselines[0].rss);
  });

  test.each([
    ...KERNELS.map((kernel) => ({ kernel, model: 'krein-ridge' })),
    { model: 'nadaraya-watson' },
    { model: 'knn' },
    { repair: 'clip' },
    { repair: 'shift' },
    { landmarks: 15 },
    { landmarks: 15, kernel: 'scale-space' },
    { order: 1, ground: Infinity },
    { metric: 'bottleneck', essential: 5, dimensions: [0, 1] },
  ])('learns with %j', async (options) => {
    const model = await fit(diagrams, { ...quick, targets, ...options });
    const { model: name = model.estimator.model, landmarks = diagrams.length, ...kernel } = options;
    expect(model).toMatchObject({ estimator: { model: name }, kernel });
    expect(model.references).toHaveLength(landmarks);
    // The targets' own spread is about 0.7, and an unrelated H0 makes the last case harder.
    const limit = options.dimensions ? 0.5 : 2.5 * NOISE;
    expect(rmse(await predictBothWays(model, fresh.diagrams), fresh.targets)).toBeLessThan(limit);
  });

  test('Nadaraya-Watson on the scale-space kernel predicts the mean weighted by that kernel', async () => {
    const model = await fit(diagrams, { ...quick, targets, model: 'nadaraya-watson', kernel: 'scale-space' });
    const { values } = await gramMatrix([fresh.diagrams[0]], { ...model.kernel, against: diagrams });
    const mean = values.reduce((sum, weight, j) => sum + weight * targets[j], 0) / values.reduce((a, b) => a + b);
    assertClose((await predictBothWays(model, fresh.diagrams))[0].prediction, mean);
  });

  test('with every setting fixed, each held-out prediction is that of a model fitted without the item', async () => {
    const fixed = { ...quiet, dimensions: [0, 1], kernel: 'laplacian', bandwidth: 2, regularisation: 0.01 };
    const model = await fit(diagrams.slice(0, 12), { ...fixed, targets: targets.slice(0, 12), folds: 12 });
    const without = await fit(diagrams.slice(1, 12), { ...fixed, targets: targets.slice(1, 12) });
    assertClose(model.validation.predictions[0], (await predict(without, [diagrams[0]], quiet))[0].prediction);
  });

  test('given distances, one matrix a dimension, it gives the same model', async () => {
    const distances = await Promise.all([0, 1].map((d) => distanceMatrix(diagrams, { dimensions: [d] })));
    for (const landmarks of [undefined, 20]) {
      const options = { ...quiet, targets, folds: 3, landmarks, model: 'best-single' };
      const stages = new Set();
      const given = await fit(diagrams, { ...options, distances, onProgress: ({ stage }) => stages.add(stage) });
      assertAllClose(given.validation.predictions, (await fit(diagrams, options)).validation.predictions, 1e-6);
      expect([...stages]).toEqual(['validation']);
    }
    const twice = [distances[0], distances[0]];
    await expect(fit(diagrams, { targets, distances: twice })).rejects.toThrow('other homology dimensions');
  });

  test('with landmarks it computes only the distances to them', async () => {
    let pairs = 0;
    const onProgress = ({ stage, total }) => {
      if (stage === 'distances') pairs = total;
    };
    await fit(diagrams, { ...quick, targets, landmarks: 10, onProgress });
    expect(pairs).toBe(600);
  });

  test('takes landmarks by itself only beyond 2,000 items, and only for ridge regression and the mixture', () => {
    const plan = (count, options) => {
      const places = Array.from({ length: count }, (_, i) => i);
      return planFit(places.map(String), { targets: places, model: 'best-single', ...options });
    };
    expect(plan(2000).landmarks).toBeUndefined();
    expect(plan(2001).models).toEqual(['krein-ridge']);
    expect(new Set(plan(100_000).landmarks).size).toBe(500);
    expect(plan(2001, { model: 'mixture' }).landmarks).toHaveLength(1500);
    expect(plan(100_000, { model: 'mixture' }).landmarks).toHaveLength(300);
    expect(plan(2001, { model: 'knn' }).landmarks).toBeUndefined();
    expect(plan(2001, { landmarks: 2001 }).landmarks).toBeUndefined();
  });

  test('with groups it also scores whole groups left out', async () => {
    const { validation, groupValidation } = await fit(diagrams, { ...quick, targets, groups: classes });
    expect(validation.baselines.map(({ name }) => name)).toEqual(['group mean', 'mean', 'line on total persistence']);
    expect(groupValidation).toMatchObject({ scheme: 'group', folds: 3 });
    // Each group is a stretch of sizes, so leaving it out is extrapolation.
    expect(groupValidation.rss).toBeGreaterThan(3 * validation.rss);
  });

  test("with covariates it fits Robinson's estimator, and flags new groups and covariates out of range", async () => {
    const dose = targets.map((_, i) => i % 7);
    const groups = targets.map((_, i) => ['a', 'b'][i % 2]);
    const shifted = targets.map((target, i) => target + 2 * dose[i] + (groups[i] === 'b' ? 5 : 0));
    const model = await fit(diagrams, {
      ...quick,
      model: 'best-single',
      targets: shifted,
      groups,
      covariates: { dose },
    });
    expect(model.estimator.slopes[0].value).toBeCloseTo(2, 1);
    const same = [0, 0, 0, 0].map((i) => diagrams[i]);
    const rows = await predictBothWays(model, same, {
      groups: ['a', 'b', 'c', 'a'],
      covariates: { dose: [0, 0, 0, 9] },
    });
    assertClose(rows[1].prediction - rows[0].prediction, model.estimator.intercepts[1].value);
    expect(rows.map(({ inDomain }) => inDomain)).toEqual([true, true, false, false]);
    await expect(predict(model, same, { groups: ['a', 'a', 'a', 'a'] })).rejects.toThrow('no dose values');
  });
});

describe('classification', () => {
  test.each([undefined, 'krein-ridge', 'krein-svm', 'knn', 'nadaraya-watson'])(
    'model %s learns text targets',
    async (name) => {
      const model = await fit(diagrams, { ...quick, targets: classes, model: name });
      expect(model.validation.scheme).toBe('stratified');
      expect(model.validation.accuracy).toBeGreaterThan(0.85);
      const commonest = Math.max(...model.classes.map((label) => share(classes, (other) => other === label)));
      expect(model.validation.baselines[0].accuracy).toBe(commonest);
      const predictions = await predictBothWays(model, fresh.diagrams);
      expect(share(predictions, ({ prediction }, i) => prediction === fresh.classes[i])).toBeGreaterThan(0.9);
      expect(predictions[0].lower).toBeUndefined();
    },
  );

  test('takes numbers as classes when asked, and survives a class of one item', async () => {
    const numbered = classes.map((label) => label.length).with(0, 99);
    const model = await fit(diagrams, { ...quick, targets: numbered, classify: true });
    expect(model.classes.toSorted()).toEqual(['5', '6', '99']);
  });
});

describe('intervals and the domain', () => {
  test('intervals hold the stated share of new targets, over many training sets', async () => {
    const held = new Map([0.5, 0.9].map((coverage) => [coverage, []]));
    for (let seed = 10; seed < 40; seed++) {
      const [train, later] = [loops(59, seed), loops(100, seed + 100)];
      const model = await fit(train.diagrams, {
        ...quick,
        folds: 5,
        kernel: 'gaussian',
        model: 'krein-ridge',
        targets: train.targets,
      });
      for (const [coverage, results] of held) {
        for (const [i, row] of (await predict(model, later.diagrams, { ...quiet, coverage })).entries()) {
          if (row.inDomain) results.push(row.lower <= later.targets[i] && later.targets[i] <= row.upper);
        }
      }
    }
    // Three standard errors of a mean over 30 training sets, each a beta variable, with 100 new items each.
    for (const [coverage, results] of held) {
      const error = 3 * Math.sqrt((coverage * (1 - coverage) * (1 / 60 + 1 / 100)) / 30);
      expect(Math.abs(share(results, Boolean) - coverage)).toBeLessThan(error);
    }
  });

  test('the half-width is the conformal order statistic, and needs enough items', () => {
    const errors = Float64Array.from({ length: 19 }, (_, i) => 19 - i);
    const radius = (coverage) => conformalRadius(errors, new Float64Array(19), coverage);
    expect([0.5, 0.9, 0.91, 0.95, 0.96].map(radius)).toEqual([10, 18, 19, 19, undefined]);
  });

  test('items far from the training data are flagged, with their distance and no interval', async () => {
    const model = await fit(diagrams, { ...quick, targets, model: 'best-single' });
    const far = loops(5, 3, 2.5).diagrams;
    const warnings = [];
    const rows = await predict(model, [...far, ...diagrams], { onWarning: (message) => warnings.push(message) });
    expect(rows.map(({ inDomain }) => inDomain)).toEqual(rows.map((_, i) => i >= far.length));
    expect(rows.map(({ lower }) => lower !== undefined)).toEqual(rows.map(({ inDomain }) => inDomain));
    const distances = diagrams.map((diagram) => distance(far[0], diagram, { dimensions: [1] }));
    assertClose(rows[0].nearestDistance, Math.min(...distances));
    expect(rows[0].nearest).toBe(diagrams[distances.indexOf(Math.min(...distances))].name);
    expect(warnings).toEqual([expect.stringContaining('5 of 65 items are outside the training domain')]);
  });

  test('one stray training item does not widen the domain', () => {
    expect(domainRadius([...Array.from({ length: 30 }, (_, i) => 1 + i / 29), 50, Infinity])).toBe(2);
  });

  test('an item with another count of essential bars is flagged by ridge, and refused by a smoother', async () => {
    const odd = { name: 'odd', bars: [{ dimension: 1, points: Float64Array.of(0, Infinity) }] };
    const ridge = await fit([...diagrams, odd], { ...quick, targets: [...targets, 0], model: 'krein-ridge' });
    const twoLoops = { name: 'two', bars: [{ dimension: 1, points: Float64Array.of(0, Infinity, 0, Infinity) }] };
    expect((await predict(ridge, [twoLoops], quiet))[0]).toMatchObject({ inDomain: false, nearestDistance: Infinity });
    const smoother = fit([...diagrams, odd], { ...quick, targets: [...targets, 0], model: 'nadaraya-watson' });
    await expect(smoother).rejects.toThrow('odd has no neighbour');
  });
});

describe('raw data', () => {
  const { clouds, radii } = circles(30, 1);

  test("predict computes diagrams with the model's filtration, and refuses another", async () => {
    const settings = { filtration: 'rips', threshold: 2.5 };
    const model = await fit(clouds, { ...quiet, ...settings, folds: 3, targets: radii });
    const later = circles(10, 2);
    const predictions = await predictBothWays(model, later.clouds);
    expect(rmse(predictions, later.radii)).toBeLessThan(0.05);
    const computed = await diagramsOf(later.clouds, { ...settings, dimensions: [0, 1, 2] });
    expect(await predict(model, computed, quiet)).toEqual(predictions);
    await expect(predict(model, later.clouds, { threshold: 3 })).rejects.toThrow('different filtrations');
    const alpha = await diagramsOf(later.clouds, { filtration: 'alpha', dimensions: [0, 1] });
    await expect(predict(model, alpha)).rejects.toThrow('different filtrations');
  });

  test('a model fitted to distances over all dimensions computes those dimensions for raw data', async () => {
    const computed = await diagramsOf(clouds, { filtration: 'alpha', dimensions: [0, 1] });
    const model = await fit(computed, {
      ...quiet,
      folds: 3,
      targets: radii,
      distances: await distanceMatrix(computed),
    });
    expect(await predict(model, clouds, { ...quiet, filtration: 'alpha' })).toEqual(
      await predict(model, computed, quiet),
    );
  });

  test('a model of diagrams of unknown filtration refuses raw data', async () => {
    const model = await fit(diagrams, { ...quick, targets });
    await expect(predict(model, clouds, { filtration: 'alpha' })).rejects.toThrow('item 1 is raw data');
  });
});

test.each([
  [{ model: 'krein-svm' }, 'the target is numeric'],
  [{ model: 'forest' }, 'model must be one of'],
  [{ model: 'robinson' }, 'needs groups or covariates'],
  [{ model: 'knn', targets: classes, covariates: { x: targets } }, 'only the mixture model takes covariates'],
  [{ model: 'mixture', kernel: 'sliced' }, 'kernel does not apply to the mixture'],
  [{ balance: true }, 'balance applies only to classes'],
  [{ model: 'knn', elementCounts: true }, 'element counts need molecules'],
  [{ folds: targets.map(() => 'a') }, 'leaves too few items'],
  [{ model: 'knn', kernel: 'scale-space' }, 'function of a distance'],
  [{ bandwidth: 1, kernel: ['gaussian', 'laplacian'] }, 'one kernel only'],
  [{ landmarks: 10, repair: 'shift' }, 'needs every item as a landmark'],
  [{ validation: 'group' }, 'at least two groups'],
  [{ validation: 'group', groups: targets.map((_, i) => Math.sign(i)) }, 'leaves 1 item'],
  [{ folds: 1 }, 'folds must be'],
  [{ targets: targets.map(() => 'same') }, 'nothing to learn'],
  [{ targets: targets.map(String) }, 'no two items have the same class'],
  [{ targets: targets.with(5, undefined) }, 'loop-1-5: its target'],
])('fit refuses bad options, case %#', async (options, message) => {
  await expect(fit(diagrams, { ...quiet, targets, ...options })).rejects.toThrow(message);
});
