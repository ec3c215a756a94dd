// What every result shows: what it was made from, its notes, whether the controls have moved on, and its downloads.
import type { ResultName } from '../messages.ts';
import type { DownloadName } from '../worker/downloads.ts';
import { all, byId, showNotes } from './dom.ts';
import { changesSince } from './inputs.ts';
import { download } from './jobs.ts';
import { watch } from './state.ts';

const BUTTONS: Record<ResultName, string> = { model: 'Fit', comparison: 'Compare', predictions: 'Predict' };

for (const name of Object.keys(BUTTONS) as ResultName[]) {
  const part = (selector: string): HTMLElement => byId(name).querySelector(selector) as HTMLElement;
  watch(
    (state) => [state[name]],
    (result) => {
      byId(name).hidden = !result;
      part('.caption').textContent = result ? `${result.caption}.` : '';
      showNotes(part('.notes'), result?.notes);
    },
  );
  watch(
    (state) => [changesSince(state, name).join(', ')],
    (changes) => {
      const warning = `Changed since this was made: ${changes}. What you see and save here is the earlier result; press ${BUTTONS[name]} for a new one.`;
      for (const line of all(`[data-outdated=${name}]`)) line.textContent = changes && warning;
    },
  );
}

for (const button of all('[data-download]')) {
  button.addEventListener('click', () => download(button.dataset.download as DownloadName));
}

watch(
  ({ model }) => [model],
  (model) => {
    byId('model-summary').innerHTML = model?.view.html ?? '';
    if (model?.inputs) byId('model').scrollIntoView({ block: 'nearest' });
  },
);

// The newest result comes first.
watch(
  ({ mode, model, comparison }) => [mode === 'predict' || (comparison?.id ?? 0) > (model?.id ?? 0)],
  (isLater) => byId('model').classList.toggle('later', isLater),
);
