import { expect, test } from 'vitest';
import { fit, modelFromJson, modelToJson, predict } from '../../src/index.ts';
import { classScore, regressionScore } from '../../src/learn/scores.ts';
import { assertAllClose, assertClose } from '../support/numbers.ts';
import numpy from './fixtures/mixture.json';

test('the weights, predictions and spreads are those of NumPy', async () => {
  const diagrams = numpy.counts.map(([C, H], i) => ({
    name: `molecule ${i}`,
    composition: { C, H },
    bars: numpy.channels.map((lists, dimension) => ({ dimension, points: Float64Array.from(lists[i]) })),
  }));
  const { targets } = numpy;
  const options = { threads: 1, onWarning: () => {} };
  const model = modelFromJson(
    modelToJson(await fit(diagrams.slice(0, targets.length), { ...options, targets, folds: 2 })),
  );
  const { weights, noise, total } = model.estimator.process;
  expect(total).toBe(numpy.total);
  assertAllClose([...weights, noise], numpy.weights, 1e-6);
  const unlimited = {
    ...model,
    domain: { ...model.domain, radius: Infinity },
    estimator: { ...model.estimator, unevenness: undefined },
  };
  const rows = await predict(unlimited, diagrams.slice(targets.length), options);
  assertAllClose(
    rows.map(({ prediction }) => prediction),
    numpy.predictions,
    1e-8,
  );
  const ratios = rows.map(({ lower, upper }, i) => (upper - lower) / numpy.spreads[i]);
  assertAllClose(
    ratios,
    ratios.map(() => ratios[0]),
    1e-6,
  );
});

test('scores follow their definitions', () => {
  const { rmse, mae, r2, standardErrors } = regressionScore(Float64Array.of(1, 2, 3, 6), Float64Array.of(2, 2, 1, 5));
  assertAllClose([rmse, mae, r2, standardErrors.mae], [Math.sqrt(1.5), 1, 1 - 6 / 14, Math.sqrt(2 / 3) / 2]);
  const ranks = Float64Array.of(0.1, 0.4, 0.6, 0.4, 0.9);
  const score = classScore(Float64Array.of(0, 0, 0, 1, 1), Float64Array.of(0, 0, 1, 0, 1), 2, [
    ranks.map((p) => 1 - p),
    ranks,
  ]);
  expect(score.confusion).toEqual([
    [2, 1],
    [1, 1],
  ]);
  assertClose(score.balancedAccuracy, (2 / 3 + 1 / 2) / 2);
  // Of the six pairs across classes, four are in order and one ties.
  assertClose(score.auc, 4.5 / 6);
});
