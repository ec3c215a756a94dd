import { readFileSync } from 'node:fs';
import { randomLcg } from 'd3-random';
import { describe, expect, test } from 'vitest';
import { readDistances, writeMatrix } from '../../src/batch/index.ts';
import { decodeJob, encodeJob } from '../../src/batch/queue/messages.ts';
import {
  barsOf,
  compare,
  diagramsOf,
  diagramsToCsv,
  diagramsToJson,
  distance,
  distanceMatrix,
  distanceSettings,
  fit,
  frechetMean,
  gramMatrix,
  KERNELS,
  modelFromJson,
  modelText,
  modelToJson,
  optimalMatching,
  parseItems,
  persistenceLandscapes,
  predict,
} from '../../src/index.ts';
import { diagramFigure, matchingFigure } from '../../src/report/index.ts';
import { expectMatrix, reply, scratch, topokernel } from '../batch/support.ts';
import { quiet } from '../pipeline/support.ts';
import { assertAllClose, assertClose } from '../support/numbers.ts';

const list = (channel, dimension, ...values) => ({
  ...(channel && { channel }),
  dimension,
  points: Float64Array.from(values),
});
const of = (name, ...bars) => ({ name, bars });
const text = (content) => [...content].join('');

/** Three channels, in their own order. The target is the length of the bar in the last. */
function items(count, seed) {
  const random = randomLcg(seed);
  const diagrams = Array.from({ length: count }, (_, i) =>
    of(
      `d${seed}-${i}`,
      list('scale-2', 0, 0, random()),
      list('scale-2', 1, 0, 1 + random()),
      list('scale-10', 1, 0, 1 + random()),
    ),
  );
  return { diagrams, targets: diagrams.map(({ bars }) => bars[2].points[1]) };
}
const { diagrams, targets } = items(24, 1);
/** The same bars, told apart by dimension alone. */
const asDimensions = (some) =>
  some.map(({ name, bars }) => of(name, ...bars.map(({ points }, k) => list(undefined, k, ...points))));

describe('distances', () => {
  const a = of('a', list('C', 1, 0, 2), list('O', 1));
  const b = of('b', list('O', 1, 0, 2), list('O', 0, 0, 4));

  test('never match bars across channels, and take a missing channel as empty', () => {
    // Each bar goes to the diagonal, at its length over √2.
    assertClose(distance(a, b), Math.sqrt(2 + 2 + 8));
    assertClose(distance(a, b, { channels: ['O'] }), Math.sqrt(2 + 8));
    assertClose(distance(a, b, { channels: ['O/H0', 'C'] }), Math.sqrt(8 + 2));
    assertClose(distance(a, b, { dimensions: [1] }), 2);
    assertClose(distance(a, []), Math.SQRT2);
    expect(optimalMatching(a, b, { dimensions: [1] }).matches).toEqual([
      { channel: 'C', dimension: 1, a: 0, b: -1 },
      { channel: 'O', dimension: 1, a: -1, b: 0 },
    ]);
    expect([barsOf(b, 'O').length, barsOf(b, 'O/H0'), barsOf(b, 1)]).toEqual([2, [[0, 4]], [[0, 2]]]);
  });

  test.each([
    [b, { channels: ['C', 'o'] }, 'no diagram has the channel o; did you mean'],
    [b, { channels: ['C'], dimensions: [0] }, 'no channel is of those asked for'],
    [b, { channel: 'C' }, 'did you mean "channels"'],
    [of('plain', list(undefined, 1, 0, 2)), {}, 'plain does not name its channels'],
    [[[0, 2]], { channels: ['C'] }, 'does not name its channels'],
    [of('x', list('C', null, 0, 2)), {}, 'some channels have a homology dimension and others have none'],
    [of('x', list('C', 1), list('C', 1)), {}, 'two lists of bars in channel C/H1'],
    [of('x', list('H2', 1)), {}, 'cannot be called "H2"'],
    [of('x', list('a/b', 1)), {}, 'cannot be called'],
    [{ ...b, filtration: { kind: 'rips' } }, {}, 'computed without the channel C/H1'],
  ])('refuse what cannot be compared, case %#', (other, options, message) => {
    expect(() => distance(a, other, options)).toThrow(message);
  });

  test("follow each channel's own filtration", async () => {
    const swept = (channel, filtration, birth) => ({ ...list(channel, 0, birth, Infinity), filtration });
    const up = swept('up', { kind: 'sublevel' }, 1);
    const both = of('both', swept('down', { kind: 'sublevel', superlevel: true }, -9), up);
    expect(barsOf((await diagramsOf([both], { essential: 4 }))[0])).toEqual([
      [-9, -4],
      [1, 4],
    ]);
    const other = of('other', swept('down', { kind: 'sublevel' }, -9), up);
    expect(() => distance(both, other)).toThrow('down/H0 is sublevel (superlevel true) in both and sublevel in other');
  });
});

test.each(KERNELS)(
  'the %s kernel treats channels as it does dimensions, and its settings name them',
  async (kernel) => {
    const gram = await gramMatrix(diagrams, { kernel });
    expect(gram.values).toEqual((await gramMatrix(asDimensions(diagrams), { kernel })).values);
    expect(gram.settings.channels).toEqual(['scale-2/H0', 'scale-2/H1', 'scale-10/H1']);
    const shuffled = of('x', list('more', 1, 0, 9), ...diagrams[0].bars.toReversed());
    assertAllClose(
      (await gramMatrix([shuffled], { ...gram.settings, against: diagrams })).values,
      gram.values.subarray(0, 24),
    );
  },
);

test('features, means, figures and comparisons keep channels apart', async () => {
  expect(persistenceLandscapes(diagrams).columnNames.at(-1)).toMatch(/^scale-10\/H1 level/);
  const { mean } = await frechetMean(diagrams);
  assertClose(barsOf(mean, 'scale-10')[0][1], targets.reduce((sum, value) => sum + value) / 24, 1e-6);
  expect(diagramFigure(diagrams[0])).toContain('scale-10/H1: 1 bar');
  expect(matchingFigure(diagrams[0], diagrams[1])).not.toContain('NaN');
  const modelsOf = async (some, options) => (await compare(some, { targets, ...options })).models;
  expect(await modelsOf(diagrams, { channels: ['scale-2'] })).toEqual(
    await modelsOf(asDimensions(diagrams), { dimensions: [0, 1] }),
  );
});

describe('fit', () => {
  const quick = { ...quiet, targets, folds: 3, model: 'best-single' };
  const fresh = items(5, 2);

  test.each([
    [{}, ['scale-10/H1']],
    [{ dimensions: [1], kernel: 'image' }, ['scale-10/H1']],
    [{ channels: ['scale-10', 'scale-2/H0'] }, ['scale-2/H0', 'scale-10/H1']],
  ])('with %j takes %j, and predicts from a file', async (options, channels) => {
    const model = modelFromJson(modelToJson(await fit(diagrams, { ...quick, ...options })));
    expect(model.kernel.channels).toEqual(channels);
    expect(modelText(model)).toContain(channels.join(' + '));
    assertAllClose(
      (await predict(model, fresh.diagrams, quiet)).map(({ prediction }) => prediction),
      fresh.targets,
      0.1,
    );
    await expect(predict(model, asDimensions(fresh.diagrams), quiet)).rejects.toThrow('does not name its channels');
  });

  test('can choose the channel that has no name', async () => {
    const mixed = (some) => some.map(({ name, bars }) => of(name, bars[1], list(undefined, 1, ...bars[2].points)));
    const model = await fit(mixed(diagrams), quick);
    expect(model.kernel.channels).toEqual(['H1']);
    assertAllClose(
      (await predict(model, mixed(fresh.diagrams), quiet)).map(({ prediction }) => prediction),
      fresh.targets,
      0.1,
    );
  });

  test('a model without channels refuses diagrams that have them', async () => {
    const model = await fit(asDimensions(diagrams), { ...quick, dimensions: [1] });
    await expect(predict(model, fresh.diagrams)).rejects.toThrow('the model does not name its channels');
  });

  test('chooses among given distances, one matrix a channel', async () => {
    const distances = await Promise.all(
      ['scale-2', 'scale-10'].map((name) => distanceMatrix(diagrams, { channels: [name] })),
    );
    expect((await fit(diagrams, { ...quick, distances })).kernel.channels).toEqual(['scale-10/H1']);
    await expect(fit(diagrams, { ...quick, distances: [distances[0], distances[0]] })).rejects.toThrow('or channels');
  });
});

describe('files', () => {
  const rips = { kind: 'rips', threshold: 2 };
  const stored = [
    of(
      'a',
      { ...list(undefined, 1, 0, 1), filtration: { kind: 'alpha' } },
      { ...list('=C "x"', 0), filtration: rips },
      { ...list('=C "x"', 1, 0, 1, 1, 2), cutOff: Uint8Array.of(0, 1), filtration: rips },
    ),
    { ...of('b', list('C', 0, 0, Infinity), list('O', 0)), filtration: rips },
    of('c', list('1', null, 0, 1), list('2', null)),
  ];

  test.each([
    ['csv', diagramsToCsv],
    ['json', diagramsToJson],
  ])('%s reads back exactly, as does the version 2 file that was first written', async (extension, write) => {
    const name = `version-2.${extension}`;
    expect(await parseItems(name, text(write(stored)))).toEqual(stored);
    expect(await parseItems(name, readFileSync(new URL(`../io/fixtures/${name}`, import.meta.url)))).toEqual(stored);
    expect(text(write(asDimensions(diagrams)))).not.toMatch(/channel|format_version|"version":2/);
  });

  test("a user's table may have a channel column, in any order of rows, unless that names the items", async () => {
    const table = 'name,channel,birth,death\nx,red,0,1\nx,blue,0,2\nx,red,1,3\n';
    const onWarning = (message) => expect.fail(message);
    expect(await parseItems('t.csv', table, { onWarning })).toEqual([
      of('x', list('blue', null, 0, 2), list('red', null, 0, 1, 1, 3)),
    ]);
    expect((await parseItems('t.csv', table, { ...quiet, splitBy: 'channel' })).map(({ name }) => name)).toEqual([
      'red',
      'blue',
    ]);
  });

  test('a stored matrix grows into a new channel, and is found again', async () => {
    const path = scratch();
    const old = diagrams.slice(0, 4).map(({ name, bars }) => of(name, bars[2]));
    const all = [diagrams[5], ...old];
    await writeMatrix(path('m.npy'), old);
    const { reusedPairs } = await writeMatrix(path('m.npy'), all, { extend: path('m.npy') });
    expect(reusedPairs).toBe(6);
    await expectMatrix(path('m.npy'), await distanceMatrix(all));
    expect((await readDistances(path('m.npy'), all.toReversed())).values[4]).toBe(distance(old[3], diagrams[5]));
  });

  test("a queue's job keeps them", () => {
    const job = { run: 'r', backend: 'cpu', settings: distanceSettings({ channels: ['scale-2'] }), rows: diagrams };
    expect(decodeJob(JSON.parse(JSON.stringify(encodeJob(job))))).toEqual(job);
  });

  test('the commands take --channel, with stored distances too', async () => {
    const rows = diagrams.map(({ name }, i) => `${name},${targets[i]}\n`);
    const path = scratch({
      'd.csv': text(diagramsToCsv(diagrams)),
      'two.csv': text(diagramsToCsv(diagrams.slice(0, 2))),
      'y.csv': `name,y\n${rows.join('')}`,
    });
    for (const name of ['scale-2', 'scale-10'])
      await reply(topokernel(path, `distances d.csv --channel ${name} -o ${name}.npy --json`));
    await expectMatrix(path('scale-2.npy'), await distanceMatrix(diagrams, { channels: ['scale-2'] }));
    const table = 'd.csv --targets y.csv --target y --folds 3 --json';
    expect((await reply(topokernel(path, `fit ${table} --distances scale-2.npy,scale-10.npy`))).channels).toEqual([
      'scale-10/H1',
    ]);
    expect(
      (await reply(topokernel(path, `fit ${table} --distances scale-2.npy --channel scale-2`))).channels,
    ).toHaveLength(2);
    const { stdout } = await topokernel(path, 'distances two.csv --matching --channel scale-10').exit;
    expect(stdout).toBe(
      `channel,dimension,birth_a,death_a,birth_b,death_b\nscale-10,1,0,${targets[0]},0,${targets[1]}\n`,
    );
  });
});
