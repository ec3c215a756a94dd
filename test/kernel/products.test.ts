import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { addProducts } from '../../src/learn/mixture/feature-products.ts';
import { factorise, invert, solve, whitenRows } from '../../src/numeric/cholesky.ts';
import { combineRows, identity, multiplyVector } from '../../src/numeric/dense.ts';
import { addColumnProducts, multiply, transpose } from '../../src/numeric/products.ts';

const random = randomLcg(1);
const build = (rows, columns, entry) => ({
  rows,
  columns,
  values: Float64Array.from({ length: rows * columns }, (_, at) => entry(Math.floor(at / columns), at % columns)),
});
const at = ({ columns, values }, i, j) => values[i * columns + j];
const randomMatrix = (rows, columns) => build(rows, columns, () => random() - 0.5);
const plainProduct = (a, b) =>
  build(a.rows, b.columns, (i, j) =>
    Array.from({ length: a.columns }, (_, k) => at(a, i, k) * at(b, k, j)).reduce((sum, term) => sum + term, 0),
  );
const lower = (matrix) => build(matrix.rows, matrix.columns, (i, j) => (j <= i ? at(matrix, i, j) : 0));
const copy = (matrix) => ({ ...matrix, values: matrix.values.slice() });

function expectClose({ values }, expected, tolerance = 1e-12) {
  expect(values.length).toBe(expected.values.length);
  expect(values.reduce((most, value, i) => Math.max(most, Math.abs(value - expected.values[i])), 0)).toBeLessThan(
    tolerance,
  );
}

const SIZES = [1, 2, 3, 4, 5, 6, 7, 12, 31, 62];

test.each(SIZES)('products are right at every remainder of a block: %d', (size) => {
  const [a, b] = [randomMatrix(size, 63 - size), randomMatrix(63 - size, 5)];
  expectClose(multiply(a, b), plainProduct(a, b));
  const sum = build(a.columns, a.columns, () => 0);
  addColumnProducts(sum, a);
  expectClose(lower(sum), lower(plainProduct(transpose(a), a)));
});

test('rows longer than a strip are combined whole', () => {
  const [weights, rows] = [randomMatrix(1, 6), randomMatrix(6, 20_000)];
  expectClose({ values: combineRows(rows, weights.values) }, plainProduct(weights, rows));
});

test.each(SIZES)('a Cholesky factor of side %d solves, whitens and inverts', (size) => {
  const root = randomMatrix(size, size + 3);
  const matrix = plainProduct(root, transpose(root));
  const factor = lower(matrix);
  expect(factorise(factor)).toBe(true);
  expectClose(plainProduct(lower(factor), transpose(lower(factor))), matrix);
  const rows = randomMatrix(8, size);
  expectClose(plainProduct(whitenRows(lower(factor), rows), transpose(lower(factor))), rows);
  const vector = randomMatrix(1, size);
  expectClose({ values: solve(factor, multiplyVector(matrix, vector.values)) }, vector, 1e-9);
  const half = invert(factor);
  const inverse = build(size, size, (i, j) => at(half, Math.max(i, j), Math.min(i, j)));
  expectClose(plainProduct(matrix, inverse), identity(size), 1e-9);
});

test.each(SIZES)('a matrix of side %d that is not positive definite keeps its entries below the diagonal', (size) => {
  const matrix = build(size, size, (i, j) => (i !== j ? random() : i < size - 1 ? size : -1));
  const attempt = copy(matrix);
  expect(factorise(attempt)).toBe(false);
  const below = (of) => build(size, size, (i, j) => (j < i ? at(of, i, j) : 0));
  expect(below(attempt)).toEqual(below(matrix));
});

test('sparse features give the dense products, and a row the same bits in any batch', () => {
  // From nodes that nearly all items have to those that nearly none have, and some items with none.
  const dense = build(50, 30, (item, node) => (item % 7 > 0 && random() < 0.9 ** node ? random() : 0));
  const entries = [...dense.values.keys()].filter((k) => dense.values[k] > 0);
  const features = {
    starts: Int32Array.from({ length: 51 }, (_, item) => entries.filter((k) => k < 30 * item).length),
    nodes: Int32Array.from(entries, (k) => k % 30),
    values: Float64Array.from(entries, (k) => dense.values[k]),
    keys: new Float64Array(30),
  };
  const all = plainProduct(dense, transpose(dense));
  const columns = Int32Array.from({ length: 40 }, (_, j) => (13 * j) % 50);
  const products = (rows) => {
    const sum = build(rows.length, columns.length, () => 1);
    addProducts(sum, 3, features, rows, columns);
    return sum;
  };
  const expected = (rows) => build(rows.length, columns.length, (i, j) => 1 + 3 * at(all, rows[i], columns[j]));
  const rows = Int32Array.from({ length: 20 }, (_, i) => 49 - i);
  expectClose(products(rows), expected(rows));
  expectClose(lower(products(columns)), lower(expected(columns)));
  expect(products(rows.subarray(9, 10)).values).toEqual(products(rows).values.subarray(9 * 40, 10 * 40));
});
