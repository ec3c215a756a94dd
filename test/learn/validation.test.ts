import { randomLcg } from 'd3-random';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withContext } from '../../src/compute/context.ts';
import { splitItems } from '../../src/learn/selection/folds.ts';
import { runRounds } from '../../src/learn/selection/rounds.ts';
import { validationTask } from '../../src/learn/selection/validate.ts';
import { indices, KernelBlock } from '../../src/learn/view.ts';
import { residualSquares } from '../../src/numeric/statistics.ts';
import { assertAllClose } from '../support/numbers.ts';
import { manhattan } from './support.ts';

describe('folds', () => {
  const codes = fc.array(fc.nat(5), { minLength: 2, maxLength: 60 });
  const forAllFolds = (scheme, check) =>
    fc.assert(
      fc.property(codes, fc.integer({ min: 2, max: 10 }), fc.nat(), (labels, count, seed) => {
        const folding = {
          units: scheme === 'group' ? [labels] : [],
          strata: scheme === 'stratified' ? labels : undefined,
        };
        check(splitItems(indices(labels.length), count, folding, randomLcg(seed)), labels);
      }),
      { seed: 1 },
    );

  test.each(['plain', 'stratified', 'group'])('%s ones hold each item out exactly once', (scheme) => {
    forAllFolds(scheme, (splits, labels) => {
      const sorted = (items) => Int32Array.from(items).sort();
      expect(sorted(splits.flatMap(({ test }) => [...test]))).toEqual(indices(labels.length));
      for (const { train, test } of splits) {
        expect(sorted([...train, ...test])).toEqual(indices(labels.length));
        expect(Math.min(train.length, test.length)).toBeGreaterThan(0);
      }
    });
  });

  test('stratified ones share each class out evenly', () => {
    forAllFolds('stratified', (splits, labels) => {
      for (const label of labels) {
        const counts = splits.map(({ test }) => test.filter((item) => labels[item] === label).length);
        expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
      }
    });
  });

  test('group ones never split a group', () => {
    forAllFolds('group', (splits, labels) => {
      for (const { train, test } of new Set(labels).size > 1 ? splits : []) {
        expect(test.some((held) => train.some((item) => labels[item] === labels[held]))).toBe(false);
      }
    });
  });
});

describe('nested validation', () => {
  const random = randomLcg(3);
  const points = Array.from({ length: 80 }, () => [random(), random(), random()]);
  const views = [0, 1, 2].map((axis) => ({
    kernel: 'gaussian',
    source: { parts: [manhattan(points.map((point) => [point[axis]]))], order: 2, squared: true },
    bandwidths: Array.from({ length: 14 }, (_, i) => 2 ** (i - 10)),
    starts: [2 ** -6, 2 ** -2],
  }));
  const validate = (targets, { seed = 1, threads = 1 } = {}) => {
    const problem = {
      views,
      models: ['krein-ridge', 'knn', 'nadaraya-watson'],
      outputs: [Float64Array.from(targets)],
      design: { covariates: [] },
      columnOf: indices(points.length),
      spectrum: 'flip',
    };
    return withContext({ threads }, (context) =>
      runRounds(
        context,
        { task: validationTask, setup: problem, bytes: 1 },
        { items: points.length, skipped: 0, foldings: [{ units: [] }], folds: 5, seed },
      ),
    );
  };
  const targets = points.map((point) => Math.sin(6 * point[1]) + 0.2 * (random() - 0.5));

  test('finds the view that carries the target, and reaches the noise', async () => {
    const { final, heldOut } = await validate(targets);
    expect(final.choice.view).toBe(1);
    expect(residualSquares(targets, heldOut[0].outputs[0]) / targets.length).toBeLessThan((2 * 0.2 ** 2) / 12);
  });

  test("a fold's predictions do not depend on that fold's targets", async () => {
    const [before] = (await validate(targets)).heldOut;
    const held = before.splits[0].test;
    // Were they read, these targets would favour another view.
    const [after] = (await validate(targets.map((y, i) => (held.includes(i) ? 1e3 * points[i][0] : y)))).heldOut;
    for (const item of points.keys()) {
      expect(after.outputs[0][item] === before.outputs[0][item]).toBe(held.includes(item));
    }
  });

  test('the seed decides the result, and the number of threads does not', async () => {
    const one = await validate(targets);
    expect(await validate(targets, { threads: 2 })).toEqual(one);
    expect((await validate(targets, { seed: 2 })).heldOut[0].splits).not.toEqual(one.heldOut[0].splits);
  });
});

test.each([
  [1, false, 7],
  [2, false, 5],
  [2, true, 25],
  [3, false, Math.cbrt(91)],
  [Infinity, true, 16],
])('homology dimensions at distances 3 and 4 combine with order %d, squared %s, to %d', (order, squared, cost) => {
  const parts = [3, 4].map((distance) => ({ rows: 1, columns: 3, values: Float64Array.of(distance, 0, Infinity) }));
  assertAllClose(KernelBlock.whole({ parts, order, squared }).costs(1).costs.values, [cost, 0, Infinity]);
});
