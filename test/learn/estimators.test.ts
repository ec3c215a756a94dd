import { describe, expect, test } from 'vitest';
import { decide, estimatorOutputs, fitEstimators } from '../../src/learn/estimator.ts';
import { neighbourOutputs } from '../../src/learn/estimators/neighbours.ts';
import { fitLandmarkRidge, ridgeOutputs } from '../../src/learn/estimators/ridge.ts';
import { svmDecisions } from '../../src/learn/estimators/svm.ts';
import { nearestColumns, rowOf } from '../../src/learn/matrices.ts';
import { Training } from '../../src/learn/training.ts';
import { indices } from '../../src/learn/view.ts';
import { assertAllClose } from '../support/numbers.ts';
import { assertNear, expected, manhattan, testPart, trainPart } from './support.ts';

const { bandwidth, regularisation, points } = expected;
const design = { covariates: [] };
const everyItem = indices(points.length);
const classes = { levels: ['a', 'b', 'c'], codes: Int32Array.from(expected.classes) };
const regression = { outputs: [Float64Array.from(expected.targets)] };
const classification = { classes, outputs: [0, 1, 2].map((c) => Float64Array.from(classes.codes, (k) => +(k === c))) };

function train(task, model, settings, options = {}) {
  const { spectrum = 'flip', references = expected.train, squared = true, items = trainPart(everyItem) } = options;
  const source = { parts: [manhattan(points, points.slice(0, references))], order: 2, squared };
  const columnOf = everyItem.map((item) => (item < references ? item : -1));
  const training = new Training({ ...task, design, columnOf, spectrum }, source, items);
  const estimator = fitEstimators(model, training, bandwidth, settings).at(-1);
  const cross = training.cross(testPart(everyItem));
  return { training, estimator, cross, outputs: estimatorOutputs(estimator, cross, bandwidth, design) };
}

describe('Krein ridge', () => {
  test("equals its definition, computed with NumPy's eigenvectors", () => {
    assertAllClose(train(regression, 'krein-ridge', [1, regularisation]).outputs[0], expected.kreinRidge);
  });

  test.each(['flip', 'clip', 'shift'])("with %s equals scikit-learn's ridge on the repaired matrices", (spectrum) => {
    assertAllClose(
      train(regression, 'krein-ridge', [regularisation], { spectrum }).outputs[0],
      expected.ridge[spectrum],
    );
  });

  test.each(['flip', 'clip'])("on landmarks with %s equals scikit-learn's ridge on Nyström features", (spectrum) => {
    const options = { spectrum, references: expected.landmarks, items: trainPart(everyItem).reverse() };
    const { outputs } = train(regression, 'krein-ridge', [regularisation], options);
    assertAllClose(outputs[0], expected.landmarkRidge[spectrum]);
  });

  test('is the same at the end of a long path of λ, for which the eigenvectors are formed', () => {
    const path = [...new Array(60).fill(1), regularisation];
    assertAllClose(train(regression, 'krein-ridge', path).outputs[0], expected.kreinRidge);
    const { outputs } = train(regression, 'krein-ridge', path, { references: expected.landmarks });
    assertAllClose(outputs[0], expected.landmarkRidge.flip);
  });

  test('with every item a landmark equals the full model, however the rows are sliced', () => {
    const { training, cross } = train(regression, 'krein-ridge', [regularisation]);
    const slices = [training.items.slice(0, 31), training.items.slice(31)].map((rows) =>
      training.cross(rows).gram(bandwidth),
    );
    const [ridge] = fitLandmarkRidge(training.references.gram(bandwidth), slices, [trainPart(regression.outputs[0])], {
      regularisations: [regularisation],
      spectrum: 'flip',
    });
    assertAllClose(ridgeOutputs(ridge, cross.gram(bandwidth))[0], expected.kreinRidge);
  });

  test('scores each class as a regression on its indicator', () => {
    const { outputs } = train(classification, 'krein-ridge', [regularisation]);
    const alone = train({ outputs: [classification.outputs[2]] }, 'krein-ridge', [regularisation]);
    assertNear(outputs[2], alone.outputs[0], 1e-12);
  });
});

describe('the Krein SVM', () => {
  test.each(['flip', 'clip', 'shift'])("with %s has LIBSVM's decision values for each pair of classes", (spectrum) => {
    const { estimator, cross } = train(classification, 'krein-svm', [10, 1, regularisation], { spectrum });
    const gram = cross.gram(bandwidth);
    for (const { positive, negative, decisions } of expected.svm[spectrum]) {
      const ours = decisions.map((_, i) => svmDecisions(estimator, rowOf(gram, i))[positive][negative]);
      // The solver stops once the training margins are within 1e-4 of optimal.
      assertNear(ours, decisions, 1e-3);
    }
  });

  test("votes as scikit-learn's SVC does when the kernel is positive definite", () => {
    const { outputs } = train(classification, 'krein-svm', [regularisation], { squared: false });
    expect([...decide(outputs)]).toEqual(expected.svmOnLaplacian);
  });

  test('never predicts a class that it was not shown', () => {
    const items = trainPart(everyItem).filter((item) => classes.codes[item] !== 1);
    const predicted = decide(train(classification, 'krein-svm', [regularisation], { items }).outputs);
    expect(new Set(predicted)).toEqual(new Set([0, 2]));
  });
});

describe('k nearest neighbours', () => {
  test("gives scikit-learn's means and class shares", () => {
    assertAllClose(train(regression, 'knn', [5]).outputs[0], expected.knnTargets);
    const { outputs } = train(classification, 'knn', [5]);
    for (const [c, shares] of expected.knnShares.entries()) assertNear(outputs[c], shares, 1e-8);
  });

  test('skips infinite distances, and gives a tied vote to the nearer class', () => {
    const nearest = nearestColumns({ rows: 1, columns: 3, values: Float64Array.of(2, 1, Infinity) }, 3);
    expect(nearest).toEqual([[1, 0]]);
    expect(decide(neighbourOutputs(nearest, 3, [Float64Array.of(1, 0, 1), Float64Array.of(0, 1, 0)]))[0]).toBe(1);
  });
});
