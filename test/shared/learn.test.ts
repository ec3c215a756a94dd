import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare, fit, fitSmoother, joinTargets, predict, scorePredictions } from '../../src/index.ts';
import { readItems, readTable } from '../../src/node.ts';
import { assertClose } from '../support/numbers.ts';
import { sharedPath, studyFiles } from '../support/shared.ts';

const reference = JSON.parse(readFileSync(sharedPath('reference/fullerenes-regression.json'), 'utf8'));
const table = await readTable(sharedPath('data/fullerene-msu/index.csv'));
const { items, targets, groups } = joinTargets(await readItems(studyFiles()), table, {
  target: 'curvature_energy_eV',
  group: 'atoms',
});

describe('the fullerene study', () => {
  test.each(['alpha', 'rips'])('compare on %s diagrams has the reference errors', async (filtration) => {
    const { models, baselines, distances, notes } = await compare(items, { targets, groups, filtration });
    expect(models).toHaveLength(reference[filtration].length);
    for (const [m, { kernel, model, looRss, fixedBandwidth, looRssAtFixed }] of reference[filtration].entries()) {
      expect(models[m]).toMatchObject({ kernel, model });
      assertClose(models[m].looRss, looRss, 0.005);
      const fixed = fitSmoother(distances, { targets, groups, kernel, model, bandwidth: fixedBandwidth });
      assertClose(fixed.looRss, looRssAtFixed, 1e-6);
    }
    assertClose(baselines.find(({ name }) => name === 'mean').rss, reference.totalSumOfSquares);
    expect(notes.join()).toContain('Robinson equals Nadaraya-Watson');
  });

  test('fit reaches a nested RSS of 45, and predicts the cages of the next size', async () => {
    const model = await fit(items, { targets });
    expect(model.validation.folds).toBe(10);
    expect(model.validation.rss).toBeLessThanOrEqual(45);
    const larger = joinTargets(await readItems(sharedPath('data/fullerene-msu/xyz/C50.xyz')), table, {
      target: 'curvature_energy_eV',
    });
    const predictions = await predict(model, larger.items, { onWarning: () => {} });
    const { rmse, intervals, covered } = scorePredictions(model, predictions, larger.targets);
    expect(rmse).toBeLessThan(0.45);
    expect(intervals).toBeGreaterThan(0.9 * predictions.length);
    expect(covered / intervals).toBeGreaterThan(0.8);
  });
});
