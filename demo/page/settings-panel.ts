// The columns, the options and the buttons that start work.
import type { OptionGroup } from 'topokernel';
import { labelOf, namesIn, only, type Values, without, withValue } from '../options.ts';
import { byId, element, setOptions } from './dom.ts';
import { boxes, fieldsOf, onValue, showValues } from './form.ts';
import { compare, fit, isReady, predict } from './jobs.ts';
import { inTurn, RAW_NAMES, read } from './reading.ts';
import { state, update, watch } from './state.ts';

const GROUPS: readonly OptionGroup[] = ['diagrams', 'distances', 'kernel', 'model', 'validation'];
const NO_COLUMNS: readonly string[] = [];

const form = byId('settings');
const [target, group] = ['target', 'group'].map(byId<HTMLSelectElement>);

for (const name of GROUPS) {
  const set = element('span', { className: 'hint' });
  byId('options').append(element('details', {}, element('summary', {}, labelOf(name), set), ...fieldsOf(name)));
  // A closed group still shows which of its options are set.
  watch(
    ({ values }) => [
      Object.keys(only(values, namesIn(name)))
        .map(labelOf)
        .join(', '),
    ],
    (labels) => set.replaceChildren(labels && ` · ${labels}`),
  );
}

/** The values that still make sense with another target, which must not predict itself. */
function forTarget(column: Values[string]): Values {
  const { group, covariates = [] } = state.values;
  const kept = without(state.values, group === column ? ['classify', 'group'] : ['classify']);
  return withValue(
    kept,
    'covariates',
    [covariates].flat().filter((name) => name !== column),
  );
}

onValue(form, (name, value) => {
  const values = name === 'target' ? forTarget(value) : state.values;
  update({ values: withValue(values, name, value) });
  if (RAW_NAMES.includes(name)) inTurn(() => read('learn'));
});

byId('fit').addEventListener('click', fit);
byId('compare').addEventListener('click', compare);
byId('predict').addEventListener('click', () => {
  // The model may be newer than the reading, and says how its files are read.
  inTurn(() => read('predict'));
  predict();
});

watch(
  ({ learn, values }) => [learn.read?.columns ?? NO_COLUMNS, values.target],
  (columns, chosen) => {
    const others = columns.filter((column) => column !== chosen);
    setOptions(target, ['None', ...columns], ['', ...columns]);
    setOptions(group, ['None', ...others], ['', ...others]);
    byId('covariates').replaceChildren(...boxes('covariates', others));
  },
);

watch(
  ({ values, learn }) => [values, learn.read?.columns],
  (values, _columns) => {
    showValues(form, values);
    byId<HTMLFieldSetElement>('with-target').disabled = !values.target;
    byId('covariates-set').textContent = values.covariates ? ` · ${[values.covariates].flat().join(', ')}` : '';
  },
);

// While files are being read the buttons stay live, and their job waits for the files.
watch(
  (now) => [now.isReading || isReady('learn'), Boolean(now.model && now.predict.data), now.model],
  (canLearn, canPredict, model) => {
    for (const id of ['fit', 'compare']) byId<HTMLButtonElement>(id).disabled = !canLearn;
    byId<HTMLButtonElement>('predict').disabled = !canPredict;
    byId('coverage-field').hidden = model?.view.classifies ?? false;
    byId('model-line').textContent = model ? `${model.caption}.` : 'Open a saved model, or fit one first.';
  },
);
