// The comparison table and the bandwidth slider.
import { rounded } from '../words.ts';
import type { TunableModel } from '../worker/views.ts';
import { all, byId, setOptions } from './dom.ts';
import { session } from './session.ts';
import { state, update, watch, watchSlowly } from './state.ts';

const list = byId<HTMLSelectElement>('tuned-model');
const slider = byId<HTMLInputElement>('bandwidth');

const models = (): readonly TunableModel[] => state.comparison?.view.regression?.models ?? [];

const chooseBest = (): void => update({ tuning: models()[list.selectedIndex] });
list.addEventListener('change', chooseBest);
byId('best-bandwidth').addEventListener('click', chooseBest);
slider.addEventListener('input', () => {
  const { model, least, greatest } = models()[list.selectedIndex];
  update({ tuning: { model, bandwidth: least * (greatest / least) ** slider.valueAsNumber } });
});

watch(
  ({ comparison }) => [comparison?.view.regression, comparison?.view.table],
  (regression, table) => {
    for (const part of all('.needs-regression')) part.hidden = !regression;
    for (const part of all('.needs-tuning')) part.hidden = models().length === 0;
    byId('table').innerHTML = table ?? '';
    byId('fits').innerHTML = regression?.fits ?? '';
    setOptions(
      list,
      models().map(({ label }) => label),
    );
  },
);

watch(
  ({ tuning }) => [tuning],
  (tuning) => {
    if (!tuning) return;
    list.selectedIndex = models().findIndex(({ model }) => model === tuning.model);
    const { least, greatest } = models()[list.selectedIndex];
    slider.valueAsNumber = Math.log(tuning.bandwidth / least) / Math.log(greatest / least) || 0;
    slider.ariaValueText = byId('bandwidth-value').textContent = rounded(tuning.bandwidth);
  },
);

watchSlowly(
  ({ tuning }) => [tuning],
  async (tuning) => {
    if (!tuning) return;
    const { figures, looRss } = await session.tune(tuning);
    byId('tuned').innerHTML = figures;
    byId('tuned-score').textContent = `Leave-one-out RSS ${rounded(looRss, 5)}`;
  },
);
