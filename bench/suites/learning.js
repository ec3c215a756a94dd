// compare, fit and predict, beside the time that GUDHI takes on the fullerene study.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { figure, runCommand, runScript, scratch, sharedPath, table } from '../harness.js';

const TARGET = 'curvature_energy_eV';
const LARGEST_STUDY_RSS = 110;
const LARGE_FIT_SECONDS = 60;

export default async function learning({ seed, cores, wanted }) {
  const files = Array.from({ length: 10 }, (_, i) => sharedPath('data/fullerene-msu/xyz', `C${30 + 2 * i}.xyz`));
  const study = { files, table: sharedPath('data/fullerene-msu/index.csv'), target: TARGET };
  const studyArguments = [...files, '--targets', study.table, '--target', TARGET, '--backend', 'cpu', '--json'];
  let peerRun;
  const peer = () => (peerRun ??= runScript('peers/study.py', { ...study, cores }, cores));
  const ours = (request) => runScript('ours/learning.js', { ...request, seed }, cores);
  const assertLooRss = (looRss, kernel) => assert.ok(Math.abs(looRss / peer().looRss[kernel] - 1) < 0.005, kernel);
  const studyScore = (rss) => {
    assert.ok(rss <= LARGEST_STUDY_RSS, `the nested RSS is ${rss}`);
    return `nested RSS ${figure(rss)}`;
  };
  let largeRun;
  const largeFit = (time) => {
    largeRun ??= ours({ dimensions: [0, 1], orbits: { count: 5000, points: 50, seed } });
    const { rss, baseline } = largeRun;
    assert.ok(rss < baseline, 'the model does no better than the mean');
    const result = `nested RSS ${figure(rss)}; the mean has ${figure(baseline)}`;
    return { ...largeRun, seconds: largeRun[time], beside: ['a minute', LARGE_FIT_SECONDS], result };
  };

  const model = join(scratch, 'model.json');
  const command = (args, describe) => {
    const run = runCommand(args, cores);
    return { ...run, seconds: run.wallSeconds, result: describe(JSON.parse(run.stdout)) };
  };
  const qm7 = (part) => [sharedPath('data/qm7', `${part}.xyz.gz`), '--backend', 'cpu', '--json'];

  const rows = {
    'default fit, 40 cages of C40': () =>
      command(['fit', files[5], ...studyArguments.slice(files.length)], ({ cvRss }) => `nested RSS ${figure(cvRss)}`),
    'default fit, study': () => command(['fit', ...studyArguments], ({ cvRss }) => studyScore(cvRss)),
    'default fit, 1,000 molecules of QM7': () =>
      command(
        ['fit', ...qm7('train'), '--target', 'energy', '-o', model],
        ({ cvRss }) => `nested RSS ${figure(cvRss)}`,
      ),
    'predict 500 more molecules of QM7': () => {
      if (!existsSync(model)) runCommand(['fit', ...qm7('train'), '--target', 'energy', '-o', model], cores);
      return command(['predict', model, ...qm7('test')], ({ score }) => `MAE ${figure(score.mae)}`);
    },
    'compare, study, files to table': () => {
      const run = runCommand(['compare', ...studyArguments, '--group', 'atoms'], cores);
      for (const { kernel, looRss } of JSON.parse(run.stdout).models) assertLooRss(looRss, kernel);
      return { ...run, seconds: run.wallSeconds, beside: ['GUDHI and NumPy', peer().wallSeconds] };
    },
    'compare, study, given distances: four bandwidth searches': () => {
      const run = ours({ ...study, group: 'atoms', work: 'search', dimensions: [1], given: true });
      for (const [i, looRss] of run.looRss.entries()) assertLooRss(looRss, i < 2 ? 'gaussian' : 'laplacian');
      return run;
    },
    'best-single, study, given distances': () => {
      const run = ours({ ...study, dimensions: [0, 1, 2], given: true });
      return { ...run, beside: ["GUDHI's H1 distances", peer().distanceSeconds], result: studyScore(run.rss) };
    },
    'best-single, study, files to scores': () => {
      const run = runCommand(['fit', ...studyArguments, '--model', 'best-single', '--seed', String(seed)], cores);
      const result = studyScore(JSON.parse(run.stdout).cvRss);
      return { ...run, seconds: run.wallSeconds, beside: ["GUDHI's H1 distances", peer().distanceSeconds], result };
    },
    'best-single, 5,000 orbits, once it has the distances': () => largeFit('learningSeconds'),
    'best-single, 5,000 orbits, distances included': () => largeFit('seconds'),
  };

  const printRow = table('Learning', ['work', 'seconds', 'beside', 'its seconds', 'ratio', 'peak MB', 'result']);
  for (const [label, run] of Object.entries(rows)) {
    if (!wanted(label)) continue;
    const { seconds, peakMB, beside: [other, otherSeconds] = [], result } = run();
    printRow(label, seconds, other, otherSeconds, other && otherSeconds / seconds, peakMB, result);
  }
}
