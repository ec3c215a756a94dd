// The line that says what is happening or what to do next, the progress bar, and errors.
import { counted } from '../words.ts';
import { all, byId } from './dom.ts';
import { cancelJob } from './jobs.ts';
import { session } from './session.ts';
import { type State, watch } from './state.ts';

const bar = byId<HTMLProgressElement>('progress');

byId('cancel').addEventListener('click', () => {
  cancelJob();
  session.cancel('reading');
});

function statusOf(state: State): string {
  const { job, mode, values } = state;
  const { data, table, read } = state[mode];
  if (state.isReading) return 'Reading files…';
  if (job) return job.progress ? `Computing ${job.progress.stage}…` : `${job.doing}…`;
  if (state.status) return state.status;
  if (errorOf(state)) return 'That did not work. Any earlier results are kept.';
  if (mode === 'predict' && !state.model) return 'Open a saved model, or fit one first.';
  if (!data)
    return `Now choose the ${mode === 'predict' ? 'files to predict' : 'data files'}${table ? ` that go with ${table.from.path}` : ''}.`;
  const next =
    mode === 'predict'
      ? ''
      : values.target
        ? 'Press Fit or Compare.'
        : read?.columns.length
          ? 'Pick the target, then Fit.'
          : 'Add a target table, or Compare for distances alone.';
  return `Read ${counted(read?.items?.count ?? 0, 'item')}. ${next}`.trim();
}

function errorOf(state: State): string {
  return [...(state[state.mode].read?.faults ?? []), state.error ?? []].flat().join('\n');
}

watch(
  (state) => [statusOf(state), errorOf(state), state.isReading || state.job !== undefined, state.job?.progress],
  (status, error, busy, progress) => {
    for (const [id, text] of Object.entries({ status, error })) {
      // A screen reader would say the same text again.
      if (byId(id).textContent !== text) byId(id).textContent = text;
    }
    if (progress) bar.value = progress.done / progress.total || 0;
    else bar.removeAttribute('value');
    bar.hidden = byId('cancel').hidden = !busy;
    document.body.dataset.busy = String(busy);
    // These would cancel the running job.
    for (const group of all<HTMLFieldSetElement>('.when-idle')) group.disabled = busy;
  },
);

watch(
  (state) => [errorOf(state)],
  (error) => error && byId('error').scrollIntoView({ block: 'nearest' }),
);
