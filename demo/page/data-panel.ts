// Choosing files, and what was read from them.
import type { Mode } from '../messages.ts';
import { namesIn, without, withValue } from '../options.ts';
import { counted } from '../words.ts';
import type { Example } from '../worker/dataset.ts';
import type { Chosen, Sorted } from '../worker/files.ts';
import type { Excerpt } from '../worker/reader.ts';
import { droppedFiles, takeFiles } from './chosen-files.ts';
import { all, byId, element, showNotes, table } from './dom.ts';
import { fieldsOf, onValue, showValues } from './form.ts';
import { cancelJob, compare, openModel, predict } from './jobs.ts';
import { inTurn, read, readExample, readFiles } from './reading.ts';
import { session } from './session.ts';
import { state, update, watch } from './state.ts';

const options = byId('reading-options');
byId('data-options').append(...fieldsOf('reading'));
byId('table-options').append(...fieldsOf('table'));

/** Changes what is read, in place of any running job. Predictions follow at once. */
async function change(step: () => Promise<unknown>): Promise<void> {
  cancelJob();
  await inTurn(async () => {
    await step();
    if (state.mode === 'predict') predict();
  });
}

function add(sort: () => Promise<Sorted>): Promise<void> {
  const { mode } = state;
  return change(async () => {
    const files = await sort();
    if (files.model) await openModel(files.model);
    else if (files.data.length === 0 && !files.table) throw new Error('There are no files in what was chosen.');
    await readFiles(files.model ? 'predict' : mode, files);
  });
}

export function runExample(example: Example): void {
  inTurn(() => readExample(example));
  compare();
}

const SORTERS: Record<string, (files: Chosen[]) => Promise<Sorted>> = {
  'data-files': (files) => session.sort(files),
  folder: (files) => session.sort(files),
  'table-file': async ([table]) => ({ data: [], table }),
  'model-file': async ([model]) => ({ data: [], model }),
};

for (const [id, sort] of Object.entries(SORTERS)) {
  const input = byId<HTMLInputElement>(id);
  for (const button of all(`[data-choose=${id}]`)) button.addEventListener('click', () => input.click());
  input.addEventListener('change', () => {
    const files = takeFiles(input);
    add(() => sort(files));
  });
}

for (const button of all('[data-example]')) {
  button.addEventListener('click', () => runExample(button.dataset.example as Example));
}
for (const button of all('[data-mode]')) {
  button.addEventListener('click', () =>
    update({ mode: button.dataset.mode as Mode, status: undefined, error: undefined }),
  );
}
byId('remove-table').addEventListener('click', () => {
  const { mode } = state;
  change(() => read(mode, { table: undefined, values: without(state[mode].values, namesIn('table')) }));
});
byId('table-as-data').addEventListener('click', () => {
  const { mode } = state;
  const data = [state[mode].table?.from ?? []].flat();
  change(() => {
    update({ [mode]: { ...state[mode], table: undefined, values: {} } });
    return readFiles(mode, { data });
  });
});
onValue(options, (name, value) => {
  const { mode } = state;
  update({ [mode]: { ...state[mode], values: withValue(state[mode].values, name, value) } });
  change(() => read(mode));
});

addEventListener('dragover', (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
});
addEventListener('dragleave', () => document.body.classList.remove('dragging'));
addEventListener('drop', (event) => {
  event.preventDefault();
  document.body.classList.remove('dragging');
  if (!event.dataTransfer?.types.includes('Files')) return;
  const files = droppedFiles(event.dataTransfer);
  add(async () => session.sort(await files));
});

function excerpt(shown: Excerpt | undefined, noun: string): Node[] {
  if (!shown) return [];
  const more = shown.count - (shown.rows.length - 1);
  const rest = element('p', { className: 'hint' }, more > 0 ? `and ${counted(more, `more ${noun}`)}` : '');
  return [element('p', {}, shown.title), table(shown.rows), rest];
}

watch(
  ({ mode }) => [mode],
  (mode) => {
    document.body.dataset.showing = mode;
    for (const button of all('[data-mode]')) button.ariaPressed = String(button.dataset.mode === mode);
  },
);

watch(
  (now) => [now[now.mode]],
  ({ data, table, values, read }) => {
    byId('reading').hidden = !data && !table;
    byId('table-buttons').hidden = byId('table-details').hidden = !table;
    byId('data-details').hidden = typeof data?.from !== 'object';
    showValues(options, values);
    byId('read-items').replaceChildren(...excerpt(read?.items, 'item'));
    byId('read-table').replaceChildren(...excerpt(read?.table, 'row'));
    showNotes(byId('read-notes'), read?.notes);
  },
);

// A fault may name one of the options, so they come into view with it.
watch(
  (now) => [now[now.mode].read],
  (read) => {
    if (!read?.faults.length) return;
    if (!read.items) byId<HTMLDetailsElement>('data-details').open = true;
    if (!read.table) byId<HTMLDetailsElement>('table-details').open = true;
  },
);
