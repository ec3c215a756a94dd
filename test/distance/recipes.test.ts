// The manual's recipes for other tools' conventions, each run as written and checked against that tool's definition.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { reply, scratch, topokernel } from '../batch/support.ts';
import { assertClose } from '../support/numbers.ts';
import { bottleneckByBisection, hungarian, slicedByDefinition } from './oracles.ts';
import { shapedDiagrams } from './shapes.ts';

const [a0, a1, b0, b1] = shapedDiagrams('uniform', [4, 7, 6, 5]);
const rowsOf = (name, dimension, bars) => bars.map((bar) => [name, dimension, ...bar].join());
const csv = (...rows) => ['name,dimension,birth,death', ...rows.flat()].join('\n');
const loops = [rowsOf('a', 1, a1), rowsOf('b', 1, b1)];
const FILES = {
  'loops.csv': csv(...loops),
  'essential.csv': csv(rowsOf('a', 1, [[0.2, 'inf']]), ...loops),
  'both.csv': csv(rowsOf('a', 0, a0), loops[0], rowsOf('b', 0, b0), loops[1]),
};

test.each([
  ["GUDHI's `wasserstein_distance`", 'loops.csv', hungarian(a1, b1, 1, Infinity)],
  ["GUDHI's `bottleneck_distance`", 'loops.csv', bottleneckByBisection(a1, b1, Infinity)],
  ["GUDHI's `SlicedWassersteinDistance", 'loops.csv', slicedByDefinition(a1, b1, 3)],
  // It ignores bars that never die.
  ["persim's", 'essential.csv', hungarian(a1, b1, 1, 2)],
  // It takes dimension 1 unless told otherwise.
  ["of R's TDA", 'both.csv', hungarian(a1, b1, 3, Infinity)],
])('the recipe for %s', async (tool, file, expected) => {
  const row = readFileSync('docs/distances.md', 'utf8')
    .split('\n')
    .find((line) => line.startsWith('|') && line.includes(tool));
  const flags = row.match(/`(--[^`]*)`/)[1].replace(/ [pn]\b/, ' 3');
  const { matrix } = await reply(topokernel(scratch(FILES), `distances ${file} ${flags} --json`));
  expect(matrix).toHaveLength(2);
  assertClose(matrix[0][1], expected);
});
