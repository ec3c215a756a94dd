import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { sortedOrder } from '../../src/core/sort.ts';
import { Workspace } from '../../src/core/workspace.ts';

const random = randomLcg(3);

test.each([
  ['uniform values', () => random() - 0.5],
  ['few values', () => Math.floor(5 * random())],
  ['values that differ by rounding', () => Math.floor(40 * random()) * (1 + 2e-16 * Math.floor(4 * random()))],
  ['clusters within clusters', () => [1, 1e-5, 1e-10].reduce((sum, size) => sum + size * Math.floor(4 * random()), 0)],
  ['values of every size', () => (random() - 0.5) * 10 ** (600 * random() - 292)],
  ['one far outlier', (i) => (i === 7 ? Number.MAX_VALUE : random())],
])('%s are ordered, and equal ones keep their order', (_, draw) => {
  for (const length of [0, 1, 2, 30, 129, 3000, 70_000]) {
    const values = Float64Array.from({ length }, (_, i) => draw(i));
    const expected = [...values.keys()].sort((a, b) => values[a] - values[b]);
    const order = sortedOrder(values, new Workspace());
    expect(order.length).toBe(length);
    expect(order.findIndex((index, rank) => index !== expected[rank])).toBe(-1);
  }
});
