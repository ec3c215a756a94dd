// Long work: one job at a time, on the data that the page shows when its reading ends.
import type { Made, Mode } from '../messages.ts';
import type { Values } from '../options.ts';
import { counted } from '../words.ts';
import type { DownloadName } from '../worker/downloads.ts';
import type { Chosen } from '../worker/files.ts';
import { inputsOf } from './inputs.ts';
import { whenRead } from './reading.ts';
import { onNotice, session } from './session.ts';
import { type Result, state, update } from './state.ts';

let latest: AbortController | undefined;
let lastId = 0;
let lastUrl = '';

onNotice((notice) => {
  if (!state.job) return;
  const news = notice.type === 'progress' ? { progress: notice.progress } : { preview: notice.svg };
  update({ job: { ...state.job, ...news } });
});

export function cancelJob(): void {
  latest?.abort();
  session.cancel('computing');
}

/** Runs `work` in place of any running job. It resolves to what to say at the end. */
async function runJob(doing: string, work: () => Promise<string | undefined>): Promise<void> {
  cancelJob();
  const job = new AbortController();
  latest = job;
  update({ job: { doing }, error: undefined });
  const outcome = await whenRead()
    .then(() => {
      job.signal.throwIfAborted();
      // The files that the user meant this job for did not arrive.
      return state.error ? undefined : work();
    })
    .then(
      (status) => ({ status }),
      ({ name, message }: Error) =>
        name === 'AbortError'
          ? { status: 'Cancelled. Any earlier results are kept.' }
          : { status: 'That did not work. Any earlier results are kept.', error: message },
    );
  const machine = await session.machine().catch(() => state.machine);
  if (latest === job) update({ job: undefined, machine, ...outcome });
}

export function isReady(mode: Mode): boolean {
  const { read } = state[mode];
  return read?.items !== undefined && read.faults.length === 0;
}

async function resultOf<View>(made: Promise<Made<View>>, inputs?: Values): Promise<Result<View>> {
  return { ...(await made), id: ++lastId, inputs };
}

export function fit(): Promise<void> {
  return runJob('Fitting', async () => {
    if (!isReady('learn')) return undefined;
    if (!state.values.target) throw new Error('Fit needs a target: add a table of targets, and pick its column.');
    const model = await resultOf(session.fit(state.values), inputsOf(state, 'model'));
    update({ model });
    return 'Fitted the model.';
  });
}

export function compare(): Promise<void> {
  return runJob('Comparing', async () => {
    if (!isReady('learn')) return undefined;
    const comparison = await resultOf(session.compare(state.values), inputsOf(state, 'comparison'));
    const { length } = comparison.names;
    const cell = [Math.floor(length / 4), Math.floor((3 * length) / 4)] as const;
    update({ comparison, cell, tuning: comparison.view.regression?.models[0], race: undefined });
    return `Compared ${counted(length, 'item')}.`;
  });
}

export function predict(): Promise<void> {
  return runJob('Predicting', async () => {
    if (!isReady('predict') || !state.model) return undefined;
    const predictions = await resultOf(session.predict(state.values), inputsOf(state, 'predictions'));
    update({ predictions });
    return `Predicted ${counted(predictions.view.rows.length, 'item')}.`;
  });
}

export async function openModel(file: Chosen): Promise<void> {
  update({ model: await resultOf(session.open(file)), mode: 'predict' });
}

export function race(): Promise<void> {
  return runJob('Timing', async () => {
    update({ race: await session.race() });
    return 'Timed.';
  });
}

export function download(name: DownloadName): Promise<void> {
  return runJob(`Making ${name}`, async () => {
    const content = await session.download(name, state.tuning);
    URL.revokeObjectURL(lastUrl);
    lastUrl = URL.createObjectURL(content);
    Object.assign(document.createElement('a'), { href: lastUrl, download: name }).click();
    return `Made ${name}.`;
  });
}
