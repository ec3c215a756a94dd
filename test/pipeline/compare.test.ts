import { describe, expect, test } from 'vitest';
import { compare, comparisonText, diagramsOf, distanceMatrix, fitSmoother, gramMatrix } from '../../src/index.ts';
import cases from '../cases/robinson.json';
import { assertAllClose, assertClose } from '../support/numbers.ts';
import { circles, loops, quiet } from './support.ts';

describe.each(cases)('overlapping groups', ({ diagrams, groups, targets, expected }) => {
  test.each(expected)('the $kernel kernel gives the reference intercepts', async (wanted) => {
    const { kernel, bandwidth } = wanted;
    const fit = fitSmoother(await distanceMatrix(diagrams), { targets, groups, kernel, bandwidth });
    assertAllClose(
      fit.intercepts.map(({ value }) => value),
      wanted.intercepts,
    );
    assertClose(fit.looRss, wanted.looRss);
  });

  test('compare finds at least as good a bandwidth, and prints the intercepts', async () => {
    const comparison = await compare(diagrams, { targets, groups });
    for (const { kernel, looRss } of expected) {
      const found = comparison.models.find((fit) => fit.kernel === kernel && fit.model === 'robinson');
      expect(found.looRss).toBeLessThanOrEqual(looRss);
    }
    expect(comparisonText(comparison)).toMatch(/relative to group 0, are 2\.9\d\d for 1 and -2\.0\d\d/);
  });
});

describe('compare', () => {
  const { diagrams, targets } = loops(40, 1);

  test('says why Robinson equals Nadaraya-Watson when the kernel separates the groups', async () => {
    const far = loops(40, 2, 10);
    const { models, notes } = await compare([...diagrams, ...far.diagrams], {
      targets: [...targets, ...far.targets],
      groups: [...targets.map(() => 'near'), ...targets.map(() => 'far')],
      dimensions: [1],
    });
    expect(models.map(({ kernel, model }) => `${kernel} ${model}`)).toEqual([
      'gaussian nadaraya-watson',
      'gaussian robinson',
      'laplacian nadaraya-watson',
      'laplacian robinson',
    ]);
    expect(models[1].looRss).toBe(models[0].looRss);
    expect(notes.join()).toMatch(/Robinson equals Nadaraya-Watson.*separates the groups.*intercepts of far/);
  });

  test('its baselines are the group mean and the mean, and a group of one is left to the mean', async () => {
    const options = { targets: [0, 2, 10], groups: ['a', 'a', 'b'] };
    const { baselines } = await compare(diagrams.slice(0, 3), options);
    expect(baselines).toEqual([
      { name: 'group mean', rss: 2, looRss: 4 + 4 + 81 },
      { name: 'mean', rss: 16 + 4 + 36, looRss: 36 + 9 + 81 },
    ]);
  });

  test('weighs by the scale-space kernel itself', async () => {
    const { models } = await compare(diagrams, { targets, dimensions: [1], kernels: ['scale-space'] });
    const [{ bandwidth, looFitted, fitted, looRss, curve }] = models;
    const { values } = await gramMatrix(diagrams, { kernel: 'scale-space', dimensions: [1], bandwidth });
    const meanOf = (i, skipped) => {
      const weights = targets.map((_, j) => (j === skipped ? 0 : values[i * targets.length + j]));
      return weights.reduce((sum, w, j) => sum + w * targets[j], 0) / weights.reduce((sum, w) => sum + w);
    };
    assertAllClose(
      looFitted,
      targets.map((_, i) => meanOf(i, i)),
    );
    assertAllClose(
      fitted,
      targets.map((_, i) => meanOf(i, -1)),
    );
    expect(looRss).toBe(Math.min(...curve.looRss));
  });

  test("seeks the scale-space kernel's bandwidth on a sample of a large set, and scores all of it", async () => {
    const deaths = Array.from({ length: 1010 }, (_, i) => 1 + i / 1000);
    const bars = deaths.map((death) => [[0, death]]);
    const { models, baselines, notes } = await compare(bars, { targets: deaths, kernels: ['scale-space'] });
    expect(models[0].looFitted).toHaveLength(1010);
    expect(models[0].looRss).toBeLessThan(1e-4 * baselines[0].looRss);
    expect(notes.at(-1)).toContain('sought on 1000 of the items');
  });

  test('leaves out the scale-space kernel, and says so, if a diagram is empty', async () => {
    const options = { targets: [1, 2, 3], kernels: ['gaussian', 'scale-space'] };
    const { models, notes } = await compare([[[0, 1]], [], [[0, 2]]], options);
    expect(models.map(({ kernel }) => kernel)).toEqual(['gaussian']);
    expect(notes.at(-1)).toContain('zero between item 2 and every other');
  });

  test('takes distances that are already computed, with their settings', async () => {
    const settings = { order: 1, dimensions: [1] };
    const distances = await distanceMatrix(diagrams, settings);
    const given = await compare(diagrams, { targets, distances });
    expect(given.distances).toBe(distances);
    expect(given.models).toEqual((await compare(diagrams, { targets, ...settings })).models);
    await expect(compare(diagrams, { targets, distances, order: 2 })).rejects.toThrow('the given distances have 1');
    await expect(compare(diagrams, { targets, distances, dimensions: [0] })).rejects.toThrow('distances have 1');
    await expect(compare(diagrams.toReversed(), { targets, distances })).rejects.toThrow('not those of these diagrams');
  });

  test('refuses bad targets by name, and stops when cancelled', async () => {
    await expect(compare(diagrams, { targets: targets.with(3, Number.NaN) })).rejects.toThrow('loop-1-3: its target');
    await expect(compare(diagrams, { targets: targets.map(() => 'a') })).rejects.toThrow('nothing to learn');
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === 'bandwidths' && controller.abort();
    await expect(compare(diagrams, { targets, signal: controller.signal, onProgress })).rejects.toThrow(/abort/i);
  });
});

describe('diagramsOf', () => {
  const { clouds } = circles(3, 1);

  test('keeps the order of a mix of raw data and diagrams, and refuses two filtrations', async () => {
    const [, second] = await diagramsOf(clouds, { filtration: 'alpha' });
    const mixed = await diagramsOf([clouds[0], second, clouds[2]], { filtration: 'alpha' });
    expect(mixed).toEqual(await diagramsOf(clouds, { filtration: 'alpha' }));
    await expect(diagramsOf([clouds[0], second], { ...quiet, filtration: 'rips' })).rejects.toThrow(
      'different filtrations',
    );
  });

  test('refuses diagrams of another filtration than the one asked for', async () => {
    const alpha = await diagramsOf(clouds, { filtration: 'alpha' });
    await expect(diagramsOf(alpha, { filtration: 'rips' })).rejects.toThrow('alpha filtration and not rips');
  });

  test('warns of a filtration setting that diagrams cannot follow', async () => {
    const warnings = [];
    await diagramsOf([[[0, 1]]], { threshold: 0.5, onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual([expect.stringContaining('threshold applies only to raw data')]);
  });
});
