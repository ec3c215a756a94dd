import { randomLcg, randomNormal } from 'd3-random';
import { EigenvalueDecomposition } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { multiplyVector } from '../../src/numeric/dense.ts';
import { spectralBasis, symmetricEigen } from '../../src/numeric/eigen.ts';
import { Lanczos, leadingEigen } from '../../src/numeric/lanczos.ts';

const normal = randomNormal.source(randomLcg(0.25))();

function symmetric(size, entry) {
  const values = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) values[i * size + j] = values[j * size + i] = entry(i, j);
  }
  return { rows: size, columns: size, values };
}

const rowOf = ({ columns, values }, i) => values.subarray(i * columns, (i + 1) * columns);
const largest = (values) => Math.max(...values.map(Math.abs));
const gap = (a, b) => largest(a.map((value, i) => value - b[i]));

function expectEigenpairs(matrix, { values, vectors }, tolerance) {
  const norm = largest(matrix.values) * matrix.rows;
  for (const [k, value] of values.entries()) {
    const vector = rowOf(vectors, k);
    const scaled = vector.map((x) => x * value);
    const axis = values.map((_, i) => +(i === k));
    expect(gap(multiplyVector(matrix, vector), scaled)).toBeLessThanOrEqual(tolerance * norm);
    expect(gap(multiplyVector(vectors, vector), axis)).toBeLessThan(1e-12);
  }
}

describe.each([
  ['one entry', symmetric(1, () => -3)],
  ['two rows', symmetric(2, normal)],
  ['random', symmetric(61, normal)],
  ['zero', symmetric(5, () => 0)],
  ['identity', symmetric(6, (i, j) => +(i === j))],
  ['rank one', symmetric(30, () => 1)],
  ['negative definite', symmetric(40, (i, j) => -Math.exp(-Math.abs(i - j)))],
  ['a cycle, with repeated eigenvalues', symmetric(48, (i, j) => +(i - j === 1 || i - j === 47))],
  ['smooth, with a fast-falling spectrum', symmetric(70, (i, j) => Math.exp(-((i - j) ** 2) / 400))],
  ['nearly diagonal', symmetric(20, (i, j) => (i === j ? 1 : Math.exp(-300 * (i - j))))],
  ['tiny', symmetric(9, () => 1e-100 * normal())],
  ['huge', symmetric(9, () => 1e100 * normal())],
])('%s', (_, matrix) => {
  const rows = Array.from({ length: matrix.rows }, (_, i) => [...rowOf(matrix, i)]);
  const expected = Float64Array.from(new EigenvalueDecomposition(rows).realEigenvalues).sort();
  const norm = largest(expected);
  const multiply = (x, y) => multiplyVector(matrix, x, y);

  test('the eigenpairs are orthonormal and agree with ml-matrix', () => {
    const eigen = symmetricEigen(matrix);
    expect(gap(eigen.values, expected)).toBeLessThanOrEqual(1e-13 * norm);
    expectEigenpairs(matrix, eigen, 1e-14);
  });

  test('both spectral bases apply a function of the matrix', () => {
    const vector = Float64Array.from(expected, () => normal());
    const twice = multiplyVector(matrix, multiplyVector(matrix, vector));
    const krylov = new Lanczos(multiply, vector).extend(2).extend(1).basis();
    for (const { values, weights, combine } of [spectralBasis(matrix, vector), krylov]) {
      expect(gap(combine(values.map((e, k) => e * e * weights[k])), twice)).toBeLessThanOrEqual(1e-13 * norm * norm);
    }
  });

  test('the leading eigenpairs are the largest, repeats included', () => {
    const eigen = leadingEigen(multiply, matrix.rows, 4);
    expect(gap(eigen.values, expected.toReversed())).toBeLessThanOrEqual(1e-10 * norm);
    expectEigenpairs(matrix, eigen, 1e-10);
  });
});

test('a matrix with NaN is refused', () => {
  expect(() => symmetricEigen(symmetric(4, (i, j) => (i === 2 && j === 0 ? NaN : 1)))).toThrow(/not finite/);
});
