// The examples in the manual of 0.1.0, with what that release gave. They stand for users' programs: never record them
// again. Wording may change and output may grow, but every value must still be there, in the same order.
import { expect, test } from 'vitest';
import manual from '../docs/fixtures/manual-0.1.0.json';
import { resultsOf } from '../docs/results.ts';
import { project } from '../support/docs.ts';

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

test.each(Object.entries(manual))('the released examples in %s give the same results', async (page, blocks) => {
  const path = project();
  for (const block of blocks) {
    const { printed, files } = await resultsOf(path, page, block);
    expect(firstLost(printed, block.printed), `line ${block.line} printed\n${printed}`).toBeUndefined();
    expect(Object.keys(files)).toEqual(expect.arrayContaining(Object.keys(block.files)));
    for (const [name, sketch] of Object.entries(block.files)) {
      expect(firstLost(files[name], sketch), `${name} holds\n${files[name]}`).toBeUndefined();
    }
  }
});
