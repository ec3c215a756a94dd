// Scores, intervals and flags must not promise more than new data will get.
import { randomLcg, randomNormal } from 'd3-random';
import { describe, expect, test } from 'vitest';
import { equalDiagrams } from '../../src/diagram/equal.ts';
import {
  compare,
  comparisonText,
  diagramsOf,
  distanceMatrix,
  fit,
  fitSmoother,
  joinTargets,
  modelFromJson,
  modelText,
  modelToJson,
  predict,
} from '../../src/index.ts';
import { readItems } from '../../src/node.ts';
import { assertAllClose, assertClose } from '../support/numbers.ts';
import { circles, loops, quiet } from './support.ts';

const quick = { ...quiet, folds: 5, kernel: 'gaussian' };
const share = (list, holds) => list.filter(holds).length / list.length;
const cages = await readItems('examples/data/fullerenes.xyz.gz');

/** Subjects of five random bars, each measured several times. The target follows the first bar, with the subject's own noise. */
function subjects(count, copies, jitter, seed) {
  const random = randomLcg(seed);
  const normal = randomNormal.source(random)();
  const all = Array.from({ length: count }, (_, subject) => {
    const bars = Array.from({ length: 5 }, (_, k) => [random(), 1.6 + random() + (k === 0 ? 1 : 0)]);
    const target = bars[0][1] + 0.5 * normal();
    return Array.from({ length: copies }, () => ({
      diagram: bars.map((bar) => bar.map((value) => value + jitter * normal())),
      target,
      group: `subject-${subject + 100}`,
    }));
  }).flat();
  const [diagrams, targets, groups] = ['diagram', 'target', 'group'].map((key) => all.map((item) => item[key]));
  return { diagrams, targets, groups };
}

describe('equal diagrams', () => {
  test('are found whatever the order of their bars, and after a shape is turned and moved', async () => {
    const { clouds } = circles(20, 1);
    const turned = clouds.map((cloud) => cloud.map(([x, y]) => [0.6 * x - 0.8 * y + 7, 0.8 * x + 0.6 * y]).reverse());
    const places = equalDiagrams(await diagramsOf([...clouds, ...turned], { filtration: 'alpha', dimensions: [0, 1] }));
    expect(places.slice(20)).toEqual(places.slice(0, 20));
    expect(new Set(places).size).toBe(20);
  });

  test('are not confused with ones that differ in a small bar, a dimension, or far from the origin', async () => {
    const of = (...lists) => ({
      name: 'x',
      bars: lists.map((values, dimension) => ({ dimension, points: Float64Array.from(values) })),
    });
    const different = [
      of([0, 1e15, 0, 1], []),
      of([0, 1e15, 0, 1.01], []),
      of([0, 1], []),
      of([], [0, 1]),
      of([1e6, 1e6 + 1], []),
      of([1e6, 1e6 + 1.001], []),
      of([0, Infinity], []),
      of([], []),
    ];
    expect(new Set(equalDiagrams(different)).size).toBe(different.length);
  });

  test('cannot make unrelated classes look learnable', async () => {
    let accuracy = 0;
    for (let seed = 1; seed <= 8; seed++) {
      const { diagrams } = subjects(30, 2, 0, seed);
      const model = await fit(diagrams, { ...quick, targets: diagrams.map((_, i) => 'ab'[(i >> 1) % 2]) });
      expect(model.repeats).toBe(30);
      accuracy += model.validation.accuracy / 8;
    }
    // Three standard errors of 240 tosses.
    expect(Math.abs(accuracy - 0.5)).toBeLessThan(0.1);
  });

  test('double the error of compare, its baseline and fitSmoother, and change nothing else', async () => {
    const { diagrams, targets } = subjects(25, 2, 0, 1);
    const half = (list) => list.filter((_, i) => i % 2 === 0);
    const [twice, once] = [
      await compare(diagrams, { targets }),
      await compare(half(diagrams), { targets: half(targets) }),
    ];
    for (const [m, { looRss, rss }] of once.models.entries()) {
      assertClose(twice.models[m].looRss, 2 * looRss, 1e-6);
      assertClose(twice.models[m].rss, 2 * rss, 1e-3);
    }
    assertClose(twice.baselines[0].looRss, 2 * once.baselines[0].looRss);
    assertClose(fitSmoother(twice.distances, { targets }).looRss, twice.models[0].looRss);
    expect(comparisonText(twice)).toContain('25 of the items repeat another');
  });

  test('do not shrink the domain to nothing', async () => {
    const { diagrams, targets } = subjects(40, 2, 0, 1);
    const rows = await predict(await fit(diagrams, { ...quick, targets }), subjects(100, 1, 0, 2).diagrams, quiet);
    expect(share(rows, ({ inDomain }) => inDomain)).toBeGreaterThan(0.9);
  });

  test('are refused when there is little else', async () => {
    const same = [1, 1, 1, 1, 2].map((death) => [[0, death]]);
    await expect(fit(same, { targets: [1, 2, 3, 4, 5] })).rejects.toThrow('4 of the 5 items are equal');
  });
});

describe('groups', () => {
  test.each([
    [40, 3, 0.005, {}],
    [40, 3, 0.08, {}],
    [8, 12, 0.01, {}],
    [60, 2, 0.01, { landmarks: 40 }],
    [30, 3, 0.01, { kernel: 'image' }],
  ])(
    '%d families of %d, %d apart, %j: the score, intervals and domain hold for new ones',
    async (count, copies, jitter, options) => {
      const { diagrams, targets, groups } = subjects(count, copies, jitter, 1);
      const model = modelFromJson(modelToJson(await fit(diagrams, { ...quick, targets, groups, ...options })));
      expect(model).toMatchObject({ families: true, validation: { scheme: 'group' } });
      expect(modelText(model)).toContain('families of near twins');
      const fresh = subjects(300, 1, jitter, 2);
      const rows = await predict(model, fresh.diagrams, quiet);
      const met = rows.reduce((sum, { prediction }, i) => sum + (prediction - fresh.targets[i]) ** 2, 0) / rows.length;
      expect(model.validation.rss / targets.length).toBeGreaterThan(met / 3);
      expect(share(rows, ({ inDomain }) => inDomain)).toBeGreaterThan(0.75);
      const bounded = [...rows.keys()].filter((i) => rows[i].inDomain);
      expect(
        share(bounded, (i) => rows[i].lower <= fresh.targets[i] && fresh.targets[i] <= rows[i].upper),
      ).toBeGreaterThan(0.7);
    },
  );

  test('a scheme that is asked for is kept, with a warning, and gives the same score for whole groups', async () => {
    const { diagrams, targets, groups } = subjects(20, 3, 0.005, 1);
    const warnings = [];
    const plain = await fit(diagrams, {
      ...quick,
      targets,
      groups,
      validation: 'plain',
      onWarning: (text) => warnings.push(text),
    });
    expect(warnings).toContainEqual(expect.stringContaining('families of near twins'));
    expect(plain.groupValidation).toEqual((await fit(diagrams, { ...quick, targets, groups })).validation);
  });

  test('compare leaves out whole families, however many, and has no intercepts for them', async () => {
    const { diagrams, targets, groups } = subjects(210, 2, 0.005, 1);
    const { models, baselines, families, distances } = await compare(diagrams, {
      targets,
      groups,
      kernels: ['gaussian'],
    });
    expect([models.length, baselines.length]).toEqual([1, 1]);
    // The subjects' own noise has variance 0.25, and nothing can predict it.
    expect(models[0].looRss / targets.length).toBeGreaterThan(0.2);
    assertAllClose(fitSmoother(distances, { targets, families }).looFitted, models[0].looFitted);
  });

  test('size classes are not families, by any name and even if the target grows with size', async () => {
    const some = cages.slice(0, 132);
    const { targets, groups } = joinTargets(some, undefined, { target: 'model_strain_eV', group: 'atoms' });
    const lettered = groups.map((atoms) => String.fromCharCode(50 + Number(atoms)));
    const totals = targets.map((strain, i) => strain - 7 * groups[i]);
    for (const options of [
      { targets, groups: lettered },
      { targets: totals, groups: lettered },
      { targets: groups.map(Number), groups },
    ]) {
      expect((await compare(some, { ...options, kernels: ['gaussian'] })).families).toBeUndefined();
    }
  });

  test('batches that have nothing to do with shape are not families', async () => {
    const { diagrams, targets } = subjects(90, 1, 0, 1);
    const groups = targets.map((_, i) => `batch ${'abcdefghijklmnopqr'[i % 18]}`);
    expect((await fit(diagrams, { ...quick, targets, groups })).validation.scheme).toBe('plain');
  });
});

describe('molecules', () => {
  const { clouds, radii } = circles(24, 1);
  const molecule = (i, elements) => ({
    kind: 'points',
    name: `ring-${i}`,
    dimension: 2,
    coordinates: Float64Array.from(clouds[i].flat()),
    elements: elements.split(' '),
  });
  const training = clouds.map((_, i) => molecule(i, i % 3 ? 'C C C C N C N N' : 'C C C C O C C C'));

  test.each(['raw', 'computed'])('a model of %s ones flags new elements, and a new mix of the old', async (form) => {
    const inputs = form === 'raw' ? training : await diagramsOf(training, { dimensions: [0, 1] });
    const model = modelFromJson(modelToJson(await fit(inputs, { ...quick, targets: radii })));
    const warnings = [];
    const mixes = [
      'C C C C C C C C',
      'c c c c n c c c',
      'Au Au Au Au Au Au Au Au',
      'C C C C F C C C',
      'O O O O O O O O',
    ];
    const rows = await predict(
      model,
      mixes.map((mix) => molecule(1, mix)),
      { onWarning: (text) => warnings.push(text) },
    );
    expect(rows.map(({ inDomain, lower }) => [inDomain, lower !== undefined])).toEqual(
      [1, 1, 0, 0, 0].map((flag) => [!!flag, !!flag]),
    );
    expect(warnings).toEqual([expect.stringMatching(/with Au, which no.*with F, which no.*far more O/)]);
  });

  test('one with none of the chosen elements is predicted alone as it is in a batch', async () => {
    const model = await fit(training, { ...quick, targets: radii, elements: ['N'], essential: 'drop' });
    expect(await predict(model, [training[0]], quiet)).toEqual([(await predict(model, training, quiet))[0]]);
  });

  test('points in another number of dimensions are flagged', async () => {
    const model = await fit(clouds, { ...quick, targets: radii, filtration: 'rips' });
    const [row] = await predict(model, [clouds[0].map((point) => [...point, 0])], quiet);
    expect(row).toMatchObject({ nearestDistance: 0, inDomain: false });
  });
});

test("Robinson's trimming never leaves a small group's intercept to be guessed", async () => {
  const { targets, groups } = joinTargets(cages, undefined, { target: 'model_strain_eV', group: 'atoms' });
  const distances = await distanceMatrix(await diagramsOf(cages));
  const least = Math.min(...targets);
  // A rare group can also be given as a covariate of ones and zeros.
  const covariates = Object.fromEntries(
    [...new Set(groups)].slice(1).map((size) => [size, groups.map((own) => +(own === size))]),
  );
  for (const bandwidth of [0.3, 0.398, 0.431, 0.5, 0.7]) {
    for (const predictors of [{ groups }, { covariates }]) {
      const { looRss, looFitted } = fitSmoother(distances, { targets, ...predictors, bandwidth });
      // A wide kernel leaves about the error of the group means, which is 469.
      expect(looRss).toBeLessThan(475);
      expect(Math.min(...looFitted)).toBeGreaterThan(least);
    }
  }
});

test('knn never claims more neighbours than there are', async () => {
  const { diagrams } = loops(12, 1);
  for (let seed = 1; seed <= 5; seed++) {
    const { estimator } = await fit(diagrams, { ...quick, model: 'knn', targets: loops(12, seed + 50).targets });
    expect(estimator.neighbours).toBeLessThan(12);
  }
  await expect(fit(diagrams, { targets: loops(12, 1).targets, neighbours: 32 })).rejects.toThrow('fewer than the 12');
});
