import { expect, test } from 'vitest';
import { costRow, symmetricRows } from '../../src/learn/cost-rows.ts';
import { lowerTriangle } from '../../src/learn/matrices.ts';

test.each([1, 50, 1003])('a triangle of side %d gives back its rows, or their squares, in any order', (size) => {
  const entry = (i, j) => 2000 * Math.min(i, j) + Math.max(i, j) + 2;
  const values = Float64Array.from({ length: size * size }, (_, at) => entry(Math.floor(at / size), at % size));
  for (const power of [1, 2]) {
    const rows = symmetricRows(lowerTriangle({ rows: size, columns: size, values }), size, power === 2);
    for (let step = 0; step < Math.min(size, 150); step++) {
      const i = size - 1 - ((7 * step) % size);
      expect([...costRow(rows, i)]).toEqual(Array.from({ length: size }, (_, j) => entry(i, j) ** power));
    }
  }
});
