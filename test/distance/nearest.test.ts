import { expect, test } from 'vitest';
import { distanceMatrix, nearestDiagrams } from '../../src/index.ts';
import { SHAPES, shapedDiagrams } from './shapes.ts';

const METRICS = [
  {},
  { order: 1, ground: 1 },
  { order: 1e17 },
  { metric: 'bottleneck' },
  { metric: 'sliced', directions: 3 },
];

test.each(METRICS)(
  'a set against itself gives the least of each row, and solves no pair twice: %j',
  async (options) => {
    const sizes = Array.from({ length: 135 / SHAPES.length + 1 }, (_, i) => i % 7);
    const distinct = SHAPES.flatMap((shape) => shapedDiagrams(shape, sizes));
    const diagrams = [...distinct, ...distinct.slice(3, 6), [[0, Infinity]], [[1, Infinity]]];
    const count = diagrams.length;
    const { values } = await distanceMatrix(diagrams, options);
    const rows = diagrams.map((_, i) =>
      diagrams
        .map((_, index) => ({ index, name: `diagram ${index + 1}`, distance: values[i * count + index] }))
        .filter(({ index }) => index !== i)
        .sort((a, b) => a.distance - b.distance || a.index - b.index),
    );
    for (const k of [1, 6, 1000]) {
      const { neighbours, solved } = await nearestDiagrams(diagrams, undefined, { ...options, k });
      expect(neighbours).toEqual(rows.map((row) => row.slice(0, k)));
      expect(solved).toBeLessThanOrEqual((count * (count - 1)) / 2);
    }
  },
);

test.each(METRICS)('with no candidates, a query has no neighbours: %j', async (options) => {
  expect((await nearestDiagrams([[[0, 1]]], [], options)).neighbours).toEqual([[]]);
  expect((await nearestDiagrams([[[0, 1]]], undefined, options)).neighbours).toEqual([[]]);
  expect((await nearestDiagrams([], undefined, options)).neighbours).toEqual([]);
});
