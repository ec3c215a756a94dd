import { expect, test } from 'vitest';
import { checkOptions, pick } from '../../src/core/options.ts';

const known = ['groups', 'regularisation', 'seed'];

test.each([
  [{ group: [] }, 'fit has no option "group"; did you mean "groups"?'],
  [{ regularization: 1 }, 'did you mean "regularisation"?'],
  [{ colour: 'red' }, 'it takes groups, regularisation, seed'],
  [[1, 2], 'must be an object'],
  [null, 'must be an object'],
])('%j is refused', (options, message) => {
  expect(() => checkOptions('fit', options, known)).toThrow(message);
});

test('an option with no value is not given', () => {
  expect(() => checkOptions('fit', { seed: 0, other: undefined }, known)).not.toThrow();
  expect(pick({ seed: 0, groups: undefined, other: 1 }, known)).toStrictEqual({ seed: 0 });
});
