import { readFileSync } from 'node:fs';
import { randomLcg, randomNormal } from 'd3-random';
import { describe, expect, test } from 'vitest';
import {
  barEffects,
  diagramsOf,
  explain,
  fit,
  modelFromJson,
  modelText,
  modelToJson,
  modelWeights,
  predict,
  scorePredictions,
} from '../../src/index.ts';
import { readItems } from '../../src/node.ts';
import { assertAllClose, assertClose } from '../support/numbers.ts';
import { loops, NOISE, quiet } from './support.ts';

const quick = { ...quiet, folds: 3 };
const sum = (values) => [...values].reduce((a, b) => a + b, 0);
const valuesOf = (rows) => rows.map(({ prediction }) => prediction);
const warningsOf = async (inputs, options) => {
  const warnings = [];
  await fit(inputs, { ...quick, ...options, onWarning: (message) => warnings.push(message) });
  return warnings.join('\n');
};

/** Zigzags of carbon and oxygen. The energy is a sum over atoms and bonds, and the bonds' part depends on their length. */
function chains(count, seed, least = 4, most = 9) {
  const random = randomLcg(seed);
  const made = Array.from({ length: count }, (_, i) => {
    const elements = Array.from({ length: least + Math.floor(random() * (most - least + 1)) }, () =>
      random() < 0.6 ? 'C' : 'O',
    );
    const bonds = elements.map(() => 1.2 + 0.4 * random());
    let [x, y] = [0, 0];
    const points = bonds.map((bond, k) => {
      [x, y] = [x + 0.8 * bond, y + (k % 2 ? 0.6 : -0.6) * bond];
      return [x, y, 0];
    });
    const energy =
      sum(elements.map((symbol) => (symbol === 'C' ? -30 : -20))) +
      sum(bonds.slice(1).map((bond) => 50 * (bond - 1.4) ** 2));
    return {
      kind: 'points',
      name: `chain-${seed}-${i}`,
      dimension: 3,
      coordinates: Float64Array.from(points.flat()),
      elements,
      energy,
    };
  });
  return { items: made, targets: made.map(({ energy }) => energy) };
}

describe('on molecules', async () => {
  const { items, targets } = chains(60, 1);
  const model = await fit(items, { ...quick, targets });
  const longer = chains(20, 2, 12, 14);

  test('it beats the line on element counts, finds that the target is a total, and predicts larger molecules', async () => {
    const line = model.validation.baselines.at(-1);
    expect(line.name).toBe('line on element counts');
    expect(model.validation.rmse).toBeLessThan(line.rmse / 10);
    expect(model.estimator.process.total).toBe(true);
    const rows = await predict(model, longer.items, quiet);
    expect(scorePredictions(model, rows, longer.targets).rmse).toBeLessThan(line.rmse / 5);
    expect(await predict(modelFromJson(modelToJson(model)), longer.items, quiet)).toEqual(rows);
    expect(modelWeights(model).find(({ kernel }) => kernel === 'additive').channel).toBe('all/H0');
    expect(modelText(model)).toMatch(/all\/H0 +additive/);
  });

  test('with molecules of one size, another size is outside the domain', async () => {
    const same = chains(30, 4, 8, 8);
    const narrow = await fit(same.items, { ...quick, targets: same.targets });
    const unlimited = { ...narrow, domain: { ...narrow.domain, radius: Infinity } };
    const rows = await predict(unlimited, [same.items[0], chains(1, 5, 9, 9).items[0]], quiet);
    expect(rows.map(({ inDomain }) => inDomain)).toEqual([true, false]);
  });

  test('a target per atom is not taken for a total', async () => {
    const perAtom = targets.map((energy, i) => energy / items[i].elements.length);
    expect((await fit(items, { ...quick, targets: perAtom })).estimator.process.total).toBe(false);
  });

  test("bars, elements and atoms share out the prediction, and a bond's share follows its energy", async () => {
    const rows = await predict(model, longer.items, quiet);
    const explained = await explain(model, longer.items, quiet);
    for (const [i, { prediction, constant, remainder, bars, elements, atoms }] of explained.entries()) {
      assertClose(prediction, rows[i].prediction);
      assertClose(
        sum(bars.map(({ share }) => share)) + sum(Object.values(elements)) + constant + remainder,
        prediction,
      );
      assertClose(sum(atoms) + constant + remainder, prediction);
    }
    const bonds = explained[0].bars.filter(({ channel, death }) => channel === 'all/H0' && death < Infinity);
    const offsets = bonds.map(({ death, share }) => share - 50 * (2 * death - 1.4) ** 2);
    expect(Math.max(...offsets) - Math.min(...offsets)).toBeLessThan(0.2);
    expect((await barEffects(model))[0].channel).toBe('all/H0');
  });

  test.each([true, false])('with only additive kernels there is no remainder (total: %s)', async (total) => {
    const { basis, process } = model.estimator;
    const weights = process.weights.map((weight, k) => (basis.terms[k].bandwidth ? 0 : weight));
    const additive = { ...model, estimator: { ...model.estimator, process: { ...process, weights, total } } };
    for (const { remainder } of await explain(additive, longer.items, quiet))
      expect(Math.abs(remainder)).toBeLessThan(1e-6);
  });

  test('a new element is outside the domain, and a diagram of one filtration is refused', async () => {
    const [first] = longer.items;
    expect((await predict(model, [{ ...first, elements: first.elements.with(0, 'F') }], quiet))[0].inDomain).toBe(
      false,
    );
    await expect(predict(model, await diagramsOf([first]), quiet)).rejects.toThrow('give it the raw data');
  });

  test.each(['mixture', 'krein-ridge'])('%s takes channels by name', async (name) => {
    const own = await fit(items, { ...quick, targets, model: name, channels: ['C-O/H0', 'O/H0'] });
    expect(own.kernel.channels).toEqual(['C-O/H0', 'O/H0']);
    const rows = await predict(modelFromJson(modelToJson(own)), items.slice(0, 3), quiet);
    expect(rows.map(({ nearest }) => nearest)).toEqual(items.slice(0, 3).map(({ name }) => name));
  });

  test('another model can stand on a line on element counts', async () => {
    const counted = await fit(items, { ...quick, targets, model: 'knn', elementCounts: true });
    const rows = await predict(modelFromJson(modelToJson(counted)), longer.items, quiet);
    // Neighbours alone would be some hundreds off.
    expect(scorePredictions(counted, rows, longer.targets).rmse).toBeLessThan(5);
  });

  test('a stored mixture still predicts the same', async () => {
    const stored = modelFromJson(readFileSync(new URL('fixtures/version-2/mixture.json', import.meta.url), 'utf8'));
    const [{ prediction, nearestDistance }] = await predict(stored, chains(1, 7, 3, 3).items, quiet);
    assertAllClose([prediction, nearestDistance], [-58.81983427877517, 1.6053715103690998], 1e-6);
  });
});

test('on fullerenes, symmetric atoms have equal shares, and those of fused pentagons carry the strain', async () => {
  const cages = await readItems('examples/data/fullerenes.xyz.gz');
  const some = cages.filter((_, i) => i % 5 === 0);
  const model = await fit(some, {
    ...quiet,
    folds: 2,
    targets: some.map(({ properties }) => +properties.model_strain_eV),
  });
  const others = cages.filter((_, i) => i % 50 === 1);
  const byPentagons = [[], [], [], []];
  for (const [i, { atoms }] of (await explain(model, others, quiet)).entries()) {
    const level = sum(atoms) / atoms.length;
    for (const [atom, count] of pentagonsAt(others[i]).entries()) byPentagons[count].push(atoms[atom] - level);
  }
  const [none, one, ...fused] = byPentagons.map((shares) => sum(shares) / shares.length);
  expect(one).toBeGreaterThan(none + 0.1);
  expect(Math.min(...fused)).toBeGreaterThan(one + 0.1);
  // The tube of 30 atoms, with D5h symmetry, has three kinds of atom.
  const [tube] = await explain(model, [cages.find(({ name }) => name === 'C30-1')], quiet);
  expect(new Set(tube.atoms).size).toBe(3);
});

test("a supercell has its cell's value per atom, and twice its total", async () => {
  const random = randomLcg(3);
  const crystal = (side, repeats) => ({
    kind: 'points',
    name: `${side} × ${repeats}`,
    dimension: 3,
    cell: Float64Array.of(repeats * side, 0, 0, 0, 1.1 * side, 0, 0, 0, 1.25 * side),
    coordinates: Float64Array.from({ length: 3 * repeats }, (_, i) => (i % 3 === 0 ? (side * i) / 3 : 0)),
    elements: new Array(repeats).fill('Po'),
  });
  const sides = Array.from({ length: 24 }, () => 3 + random());
  const cells = sides.map((side, i) => crystal(side, 1 + (i % 2)));
  for (const isTotal of [false, true]) {
    const targets = sides.map((side, i) => ((side - 3.4) ** 2 - 2) * (isTotal ? 1 + (i % 2) : 1));
    const model = await fit(cells, { ...quick, targets });
    const [small, large] = valuesOf(await predict(model, [crystal(3.5, 2), crystal(3.5, 4)], quiet));
    assertClose(large, (isTotal ? 2 : 1) * small, 1e-6);
    assertClose(small, -1.99 * (isTotal ? 2 : 1), 0.01);
  }
});

function pentagonsAt({ coordinates: c, elements }) {
  const apart = (a, b) => Math.hypot(...[0, 1, 2].map((axis) => c[3 * a + axis] - c[3 * b + axis]));
  const bonded = elements.map((_, a) => [...elements.keys()].filter((b) => b !== a && apart(a, b) < 1.7));
  const closings = (path) =>
    path.length === 5
      ? +bonded[path[4]].includes(path[0])
      : sum(bonded[path.at(-1)].filter((next) => !path.includes(next)).map((next) => closings([...path, next])));
  return elements.map((_, atom) => closings([atom]) / 2);
}

describe('on diagrams', () => {
  const { diagrams, targets } = loops(60, 1);
  const fresh = loops(400, 2);

  test("a fold's predictions do not depend on that fold's targets, nor on the number of threads", async () => {
    const folds = targets.map((_, i) => 'abc'[i % 3]);
    const { validation } = await fit(diagrams, { ...quiet, targets, folds });
    expect(validation).toMatchObject({ scheme: 'given', folds: 3 });
    const changed = targets.map((target, i) => (i % 3 === 0 ? 100 * diagrams[i].bars[0].points[3] : target));
    const after = await fit(diagrams, { ...quiet, threads: 2, targets: changed, folds });
    expect([...after.validation.predictions].map((value, i) => value === validation.predictions[i])).toEqual(
      folds.map((fold) => fold === 'a'),
    );
  });

  test('landmarks lose little', async () => {
    const model = await fit(fresh.diagrams, { ...quick, targets: fresh.targets, landmarks: 50 });
    expect(model.references).toHaveLength(50);
    expect(model.validation.rmse).toBeLessThan(1.3 * NOISE);
    expect(scorePredictions(model, await predict(model, diagrams, quiet), targets).rmse).toBeLessThan(1.3 * NOISE);
  });

  test('items far from the training data get no interval', async () => {
    const rows = await predict(await fit(diagrams, { ...quick, targets }), loops(5, 3, 2.5).diagrams, quiet);
    expect(rows.filter(({ inDomain, lower }) => inDomain || lower !== undefined)).toEqual([]);
  });

  test.each(['mixture', 'krein-ridge', 'nadaraya-watson'])('%s takes covariates', async (name) => {
    const doses = (count) => Array.from({ length: count }, (_, i) => i % 7);
    const dosed = (values) => values.map((value, i) => value + 2 * (i % 7));
    const model = await fit(diagrams, {
      ...quick,
      model: name,
      targets: dosed(targets),
      covariates: { dose: doses(60) },
    });
    const rows = await predict(modelFromJson(modelToJson(model)), fresh.diagrams, {
      ...quiet,
      covariates: { dose: doses(400) },
    });
    expect(scorePredictions(model, rows, dosed(fresh.targets)).rmse).toBeLessThan(2.5 * NOISE);
    await expect(predict(model, diagrams, quiet)).rejects.toThrow('no dose values');
  });

  test('beside covariates, groups get intercepts', async () => {
    const columns = { groups: targets.map((_, i) => 'ab'[i % 2]), covariates: { dose: targets.map((_, i) => i % 7) } };
    const model = await fit(diagrams, {
      ...quick,
      ...columns,
      targets: targets.map((target, i) => target + 5 * (i % 2)),
    });
    const same = [diagrams[0], diagrams[0]];
    const [a, b] = valuesOf(await predict(model, same, { ...quiet, groups: ['a', 'b'], covariates: { dose: [1, 1] } }));
    assertClose(b - a, 5, 0.05);
  });

  test('intervals are wider where the noise is', async () => {
    const uneven = (seed) => {
      const { diagrams } = loops(300, seed);
      const noise = randomNormal.source(randomLcg(seed + 50))();
      const sizes = diagrams.map(({ bars }) => bars[1].points[1] - 1.5);
      return { diagrams, sizes, targets: sizes.map((size) => Math.sin(5 * size) + (0.02 + 0.5 * size ** 2) * noise()) };
    };
    const [train, later] = [uneven(3), uneven(4)];
    const rows = await predict(await fit(train.diagrams, { ...quick, targets: train.targets }), later.diagrams, quiet);
    const where = (holds) => [...rows.keys()].filter((i) => holds(later.sizes[i]) && rows[i].inDomain);
    const [calm, noisy] = [where((size) => size < 0.25), where((size) => size > 0.75)];
    const covered = noisy.filter((i) => rows[i].lower <= later.targets[i] && later.targets[i] <= rows[i].upper);
    expect(covered.length / noisy.length).toBeGreaterThan(0.8);
    const width = (some) => sum(some.map((i) => rows[i].upper - rows[i].lower)) / some.length;
    expect(width(noisy)).toBeGreaterThan(3 * width(calm));
  });

  test('balancing finds more of a rare class, and probabilities match how often it occurs', async () => {
    const rare = (count, seed) => {
      const random = randomLcg(seed + 50);
      const { diagrams } = loops(count, seed);
      return {
        diagrams,
        targets: diagrams.map(({ bars }) => (random() < 0.4 * (bars[1].points[1] - 1.5) ** 3 ? 'yes' : 'no')),
      };
    };
    const [train, later] = [rare(300, 5), rare(1000, 6)];
    const scoreWith = async (balance) => {
      const model = await fit(train.diagrams, { ...quick, targets: train.targets, balance });
      const rows = await predict(modelFromJson(modelToJson(model)), later.diagrams, quiet);
      for (const { prediction, probabilities } of rows) expect(probabilities[prediction]).toBeGreaterThanOrEqual(0.5);
      return {
        ...scorePredictions(model, rows, later.targets),
        expected: sum(rows.map((row) => row.probabilities.yes)),
      };
    };
    const [plain, balanced] = [await scoreWith(false), await scoreWith(true)];
    expect(plain.balancedAccuracy).toBeLessThan(0.6);
    expect(balanced.balancedAccuracy).toBeGreaterThan(0.7);
    expect(balanced.auc).toBeGreaterThan(0.75);
    expect(Math.abs(plain.expected - 100)).toBeLessThan(35);
  });

  test('near twins that no group declares are held out together', async () => {
    const random = randomLcg(8);
    const families = Array.from({ length: 30 }, () => ({ target: random(), ends: Array.from({ length: 6 }, random) }));
    const copies = families.flatMap(({ ends }) =>
      [0, 1, 2, 3].map(() => ends.map((end, k) => [k, k + 1 + end + 0.02 * random()])),
    );
    const model = await fit(copies, {
      ...quick,
      targets: families.flatMap(({ target }) => [target, target, target, target]),
    });
    expect(await warningsOf(copies, { targets: model.targets, model: 'knn' })).toContain('near twins');
    expect(model.nearTwins).toBe(30);
    expect(model.validation.r2).toBeLessThan(0.3);
    expect(
      (await fit(fresh.diagrams.slice(0, 150), { ...quick, targets: fresh.targets.slice(0, 150) })).nearTwins,
    ).toBeUndefined();
  });

  test('fit warns of a better baseline, a setting at its edge and numbers that look like classes', async () => {
    const lengths = diagrams.map(({ bars: [, { points }] }) => points[1] - points[0] + points[3] - points[2]);
    expect(await warningsOf(diagrams, { targets: lengths, model: 'knn' })).toContain(
      'does not beat the line on total persistence',
    );
    expect(await warningsOf(diagrams, { targets: lengths, model: 'krein-ridge' })).toContain('edge of its range');
    expect(await warningsOf(diagrams, { targets: targets.map(Math.sign) })).toContain('--classify');
    expect(await warningsOf(diagrams, { targets })).toBe('');
  });

  test('a constant target is predicted as it is', async () => {
    const model = await fit(diagrams, { ...quick, targets: targets.map(() => 3) });
    expect(valuesOf(await predict(modelFromJson(modelToJson(model)), fresh.diagrams.slice(0, 2), quiet))).toEqual([
      3, 3,
    ]);
  });
});
