// The examples in the manual of 0.1.0, with what that release gave. They stand for users' programs: never record them
// again. Wording may change and output may grow, but every value must still be there, in the same order.
import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../batch/support.ts';
import manual from '../docs/fixtures/manual-0.1.0.json';
import { resultsOf } from '../docs/results.ts';
import { project } from '../support/docs.ts';

function copyOf(path) {
  const copy = scratch();
  cpSync(path(), copy(), { recursive: true });
  return copy;
}

const valuesIn = (text) => text.match(/-?\d+(\.\d+)?(e[-+]?\d+)?|\b(true|false|inf)\b/g) ?? [];
const agree = (a, b) => a === b || Math.abs(a - b) <= 1e-6 * Math.abs(b);

function firstLost(now, released) {
  const values = valuesIn(now);
  let next = 0;
  return valuesIn(released).find((wanted) => {
    while (next < values.length && !agree(values[next], wanted)) next++;
    return next++ >= values.length;
  });
}

/** The changelog's upgrade step for a program that wants the default model of 0.1.0. */
const withReleasedModel = (code) =>
  code.replace(/topokernel fit /g, '$&--model best-single ').replace(/await fit\(\w+, \{/g, "$& model: 'best-single',");

test.each(Object.entries(manual))('the released examples in %s give the same results', async (page, blocks) => {
  const path = project();
  for (const block of blocks) {
    const code = withReleasedModel(block.code);
    // As it was written, it must still run.
    if (code !== block.code) await resultsOf(copyOf(path), page, block);
    const { printed, files } = await resultsOf(path, page, { ...block, code });
    expect(firstLost(printed, block.printed), `line ${block.line} printed\n${printed}`).toBeUndefined();
    expect(Object.keys(files)).toEqual(expect.arrayContaining(Object.keys(block.files)));
    for (const [name, sketch] of Object.entries(block.files)) {
      expect(firstLost(files[name], sketch), `${name} holds\n${files[name]}`).toBeUndefined();
    }
  }
});
