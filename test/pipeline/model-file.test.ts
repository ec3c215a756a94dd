import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { modelFromJson, modelToJson, predict } from '../../src/index.ts';
import { assertClose } from '../support/numbers.ts';
import released from './fixtures/version-1-predictions.json';
import { quiet } from './support.ts';

const stored = (name) => readFileSync(new URL(`fixtures/version-1/${name}.json`, import.meta.url), 'utf8');

// The first release wrote these files and gave these predictions. They stand for users' files: never write them again.
test.each(Object.entries(released.predictions))(
  'a version 1 file of %s still predicts the same',
  async (name, wanted) => {
    const predictions = await predict(modelFromJson(stored(name)), released.inputs, { ...quiet, ...released.options });
    expect(predictions).toHaveLength(wanted.length);
    for (const [i, row] of predictions.entries()) {
      for (const [key, value] of Object.entries(row)) {
        if (typeof value === 'number') assertClose(value, wanted[i][key] ?? Infinity);
        else expect(value).toBe(wanted[i][key]);
      }
    }
  },
);

// Likewise, each with one prediction by the code that wrote it.
const molecule = (symbol) => ({
  kind: 'points',
  name: 'new',
  dimension: 3,
  coordinates: Float64Array.of(0, 0, 0, 1.5, 0, 0),
  elements: ['C', symbol],
});
test.each([
  ['version-1/superlevel', [[6, 2, 5, 1]], 5.997795940196579, true],
  ['version-2/molecules', [molecule('O')], 1.4999216053949815, true],
  ['version-2/molecules', [molecule('F')], 1.4999216053949815, false],
  ['version-2/gram', [[1, 4, 7, 13, 16]], 3.0000023753000398, true],
])('%s still predicts the same', async (name, inputs, prediction, inDomain) => {
  const model = modelFromJson(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8'));
  for (const opened of [model, modelFromJson(modelToJson(model))]) {
    const [row] = await predict(opened, inputs, quiet);
    assertClose(row.prediction, prediction);
    expect(row.inDomain).toBe(inDomain);
  }
});

describe('a model file', () => {
  const text = stored('krein-ridge');
  const edited = (change) => {
    const file = JSON.parse(text);
    change(file);
    return JSON.stringify(file);
  };

  test('keeps everything when it is read and written again, infinities included', () => {
    const model = modelFromJson(text);
    expect(model.kernel.ground).toBe(Infinity);
    expect(modelFromJson(modelToJson(model))).toEqual(model);
    expect(JSON.parse(modelToJson(model)).model).toMatchObject(JSON.parse(text).model);
  });

  test('survives being indented and having its keys reordered', () => {
    const file = JSON.parse(text);
    const reordered = { ...file, model: Object.fromEntries(Object.entries(file.model).reverse()) };
    expect(modelFromJson(JSON.stringify(reordered, null, 2))).toEqual(modelFromJson(text));
  });

  test.each([
    ['cut short', text.slice(0, -40), 'm.json is damaged: it is cut short'],
    ['with one number changed', edited((file) => file.model.estimator.weights[0][3]++), 'does not match its checksum'],
    ['with a diagram lost', edited((file) => file.model.references.pop()), 'does not match its checksum'],
    ['with a part missing', edited((file) => delete file.model.kernel), 'its kernel is missing'],
    ['from a later release', edited((file) => Object.assign(file, { version: 3, model: [] })), 'update topokernel'],
    ['of other JSON', '[[0, 1]]', 'm.json is not a model'],
    ['of other text', 'name,prediction', 'm.json is not a model'],
    ['that is empty', '', 'm.json is not a model'],
  ])('%s gets a clear error', (_, content, message) => {
    expect(() => modelFromJson(content, 'm.json')).toThrow(message);
  });
});
