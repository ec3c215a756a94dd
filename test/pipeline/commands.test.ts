import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { compare, fit, modelFromJson, modelToJson, predict } from '../../src/index.ts';
import { readItems } from '../../src/node.ts';
import { assertClose } from '../support/numbers.ts';
import { circles, quiet } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'topokernel-learn-'));
afterAll(() => rmSync(folder, { recursive: true }));
const path = (name) => join(folder, name);

function run(line) {
  const command = [resolve('dist/cli.js'), ...line.split(' '), '--threads', '1', '--quiet'];
  return spawnSync(process.execPath, command, { cwd: folder, encoding: 'utf8' });
}

function json(line) {
  const { status, stdout, stderr } = run(`${line} --json`);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

function writeRings(name, clouds) {
  const frames = clouds.map((cloud, i) => `8\n${name}-${i}\n${cloud.map(([x, y]) => `C ${x} ${y} 0\n`).join('')}`);
  writeFileSync(path(`${name}.xyz`), frames.join(''));
}

const { clouds, radii } = circles(24, 1);
const groups = radii.map((_, i) => ['odd', 'even'][i % 2]);
const targets = radii.map((radius, i) => radius + 3 * (i % 2));
const sizes = radii.map((radius) => (radius > 1.5 ? '=large' : 'small'));
writeRings('ring', clouds);
writeRings('new', [...circles(2, 2).clouds, clouds[0].map(([x, y]) => [5 * x, 5 * y])]);
// In another order than the molecules, since the join is by name.
const rows = radii.map((radius, i) => `ring-${i},${radius},${targets[i]},${groups[i]},${sizes[i]}`).reverse();
writeFileSync(path('t.csv'), `name,radius,energy,batch,size\n${rows.join('\n')}\n`);
writeFileSync(path('new.csv'), 'name,Batch\nnew-0,odd\nnew-1,even\nnew-2,odd\n');
const rings = await readItems(path('ring.xyz'));
const TABLE = 'ring.xyz --targets t.csv --target';

describe('compare', () => {
  test("prints the library's results, as JSON and as a table beside the baselines", async () => {
    const { models } = await compare(rings, { targets, groups });
    expect(models).toMatchObject(json(`compare ${TABLE} energy --group batch`).models);
    const { stdout } = run(`compare ${TABLE} energy --group batch`);
    expect(stdout).toMatch(new RegExp(`laplacian +Robinson .* ${models[3].looRss.toPrecision(5)} `));
    expect(stdout).toMatch(/baseline +group mean/);
  });

  test('writes a report and figures that include the scale-space kernel', () => {
    const { models } = json(`compare ${TABLE} energy --report report.html --figures figures`);
    expect(models.map(({ kernel }) => kernel)).toEqual(['gaussian', 'laplacian', 'scale-space']);
    expect(readFileSync(path('report.html'), 'utf8')).toMatch(/scale-space/i);
    const figures = readdirSync(path('figures'));
    expect(figures.length).toBeGreaterThan(4);
    for (const name of figures) expect(readFileSync(path(`figures/${name}`), 'utf8')).toContain('<svg');
  });
});

test('compare and fit take stored distances, of a larger set in another order', () => {
  for (const d of [0, 1]) json(`distances new.xyz ring.xyz --dimension ${d} --order 1 -o h${d}.npy`);
  const stored = json(`compare ${TABLE} radius --distances h0.npy`);
  expect(stored.distances.pairs).toBe(0);
  assertClose(stored.models[0].looRss, json(`compare ${TABLE} radius --dimension 0 --order 1`).models[0].looRss);
  const alone = 'h0.npy --targets t.csv --target radius --skip-missing';
  expect(json(`compare ${alone}`).models).toEqual(stored.models);
  expect(run(`fit ${alone}`).stderr).toContain('a model holds the diagrams');
  const fitted = json(`fit ${TABLE} radius --folds 3 --distances h0.npy,h1.npy`);
  assertClose(fitted.cvRss, json(`fit ${TABLE} radius --folds 3 --order 1`).cvRss, 1e-4);
});

describe('fit and predict', () => {
  test('give through a file exactly what the fitted object gives', async () => {
    const model = await fit(rings, { ...quiet, targets: radii });
    expect(json(`fit ${TABLE} radius -o model.json`)).toMatchObject({
      model: model.estimator.model,
      cvRss: model.validation.rss,
    });
    const wanted = await predict(model, await readItems(path('new.xyz')), quiet);
    const { stdout, stderr } = run('predict model.json new.xyz');
    expect(stdout.trim().split('\n')).toEqual([
      'name,prediction,lower,upper,in_domain,nearest_distance,nearest',
      ...wanted.map((row) =>
        [row.name, row.prediction, row.lower, row.upper, row.inDomain, row.nearestDistance, row.nearest].join(),
      ),
    ]);
    expect(stderr).toMatch(/outside the training domain.*new-2/);
  });

  test('classify a text target, and keep a class that looks like a formula as text', () => {
    expect(json(`fit ${TABLE} size --folds 3 -o classes.json.gz`).cvAccuracy).toBeGreaterThan(0.8);
    expect(run('predict classes.json.gz ring.xyz').stdout).toContain(`ring-${sizes.indexOf('=large')},'=large,true,0,`);
  });

  test('read new files as the training files were read', () => {
    // As bars, these longitudes and latitudes would be valid too.
    const files = clouds
      .map((cloud, i) => {
        writeFileSync(path(`ring-${i}.csv`), cloud.map(([x, y]) => `${x - 100},${y + 40}\n`).join(''));
        return `ring-${i}.csv`;
      })
      .join(' ');
    json(`fit ${files} --input points --targets t.csv --target size --folds 3 -o read.json`);
    const { predictions } = json(`predict read.json ${files}`);
    expect(predictions.map(({ nearest, nearestDistance }) => [nearest, nearestDistance])).toEqual(
      clouds.map((_, i) => [`ring-${i}`, 0]),
    );
    run(`diagrams ${files} --dimension 0,1 -o computed.csv`);
    expect(json('predict read.json computed.csv').predictions).toEqual(predictions);
    const unknowing = { ...modelFromJson(readFileSync(path('read.json'), 'utf8')), reading: undefined };
    writeFileSync(path('unknowing.json'), modelToJson(unknowing));
    expect(run('predict unknowing.json ring-0.csv').stderr).toContain('could be points or a diagram');
  });

  test('take folds from a column, write a report, and score and explain the predictions', async () => {
    const summary = json(`fit ${TABLE} radius --fold-column batch --report m.html -o mixed.json`);
    expect(summary).toMatchObject({ model: 'mixture', validation: 'given', folds: 2 });
    expect(readFileSync(path('m.html'), 'utf8')).toContain('additive');
    const { predictions, score } = json(`predict mixed.json ${TABLE} radius --explain why.csv --explain why.xyz`);
    expect(score).toMatchObject({ items: clouds.length, baseline: { name: 'training mean' } });
    expect(score.rmse).toBeLessThan(score.baseline.rmse / 5);
    const [{ name, prediction }] = predictions;
    const rows = readFileSync(path('why.csv'), 'utf8')
      .split('\n')
      .map((line) => line.split(','));
    const total = (...parts) =>
      rows.reduce((sum, row) => sum + (row[0] === name && parts.includes(row[1]) ? Number(row[2]) : 0), 0);
    expect(total('constant', 'remainder', 'element', 'bar')).toBeCloseTo(prediction, 8);
    expect(total('constant', 'remainder', 'atom')).toBeCloseTo(prediction, 8);
    expect(json('predict mixed.json why.xyz').predictions).toEqual(predictions);
  });

  test('compare takes classes', () => {
    const { models, baselines } = json(`compare ${TABLE} size`);
    expect(models.map(({ kernel }) => kernel)).toEqual(['gaussian', 'gaussian', 'laplacian', 'laplacian']);
    for (const { accuracy } of models) expect(accuracy).toBeGreaterThan(baselines[0].accuracy + 0.2);
  });

  test("take a kernel's own flags", () => {
    json(`fit ${TABLE} radius --folds 3 --kernel image --resolution 4 --smoothing 0.3 -o image.json`);
    expect(JSON.parse(readFileSync(path('image.json'), 'utf8')).model.kernel).toMatchObject({
      resolution: 4,
      smoothing: 0.3,
    });
  });

  test("read the new items' groups for Robinson's estimator", () => {
    const summary = json(`fit ${TABLE} energy --group batch --model robinson -o robinson.json`);
    expect(summary.groupsLeftOut.cvRss).toBeGreaterThan(summary.cvRss);
    const { predictions } = json('predict robinson.json new.xyz --targets new.csv');
    const wanted = circles(2, 2).radii.map((radius, i) => radius + 3 * i);
    for (const [i, value] of wanted.entries()) expect(Math.abs(predictions[i].prediction - value)).toBeLessThan(0.1);
    expect(run('predict robinson.json new.xyz').stderr).toContain("needs each item's batch");
  });
});

test.each([
  [`compare ${TABLE} size --report r.html`, 'for classes, use fit --report'],
  [`fit ${TABLE} radius --fold-column batch --folds 3`, 'cannot be used with'],
  ['predict model.json new.xyz --explain why.txt', 'must end in .csv or .xyz'],
  ['compare ring.xyz new.xyz --targets t.csv --target radius', 'new-0'],
  [`fit ${TABLE} radius --kernel gausian`, 'kernel must be one of'],
  [`compare ${TABLE} radius --dimension 2`, 'every diagram is empty in homology dimension 2'],
  ['predict model.json new.xyz --targets new.csv', 'has no column'],
  ['predict classes.json.gz new.xyz --coverage 0.5', '--coverage does not apply'],
  ['predict t.csv new.xyz', 't.csv is not a model'],
  ['predict absent.json new.xyz', 'absent.json'],
])('%s fails with one line', (line, message) => {
  const { status, stdout, stderr } = run(line);
  expect([status, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringContaining(message)]]);
});
