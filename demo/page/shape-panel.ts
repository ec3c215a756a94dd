// One item beside its diagram, with the slider that grows its balls.
import type { ResultName } from '../messages.ts';
import { rounded } from '../words.ts';
import type { Outline } from '../worker/shape.ts';
import { CloudView } from './cloud-view.ts';
import { byId, element, setOptions } from './dom.ts';
import { session } from './session.ts';
import { RAMP_CSS, shareScale } from './share-colours.ts';
import { type State, state, update, watch, watchSlowly } from './state.ts';

const [items, channels, bars] = ['item', 'channel', 'bar'].map(byId<HTMLSelectElement>);
const slider = byId<HTMLInputElement>('radius');
const view = new CloudView(byId('cloud'));
byId('share-ramp').style.background = RAMP_CSS;

/** How near to a dot, in pixels, a click picks it. */
const REACH = 20;

/** The newest result in view that has items. */
function subjectOf({ mode, model, comparison }: State): ResultName {
  if (mode === 'predict') return 'predictions';
  return model?.names.length && model.id > (comparison?.id ?? 0) ? 'model' : 'comparison';
}

function indexOf(now: State): number {
  return Math.max(0, now[subjectOf(now)]?.names.indexOf(now.item ?? '') ?? 0);
}

/** A value that was chosen on another item stays within the slider's range. */
function rangeOf({ least, greatest, start }: Outline, value = start): [number, number] {
  return [Math.min(least, value), Math.max(greatest, value)];
}

items.addEventListener('change', () => update({ item: items.value, radius: state.radius ?? state.outline?.start }));
channels.addEventListener('change', () => update({ channel: channels.value, radius: undefined }));
bars.addEventListener('change', () => update({ bar: bars.value ? Number(bars.value) : undefined }));
slider.addEventListener('input', () => {
  if (!state.outline) return;
  // The slider runs from 0 to 1, whatever the data's units.
  const [least, greatest] = rangeOf(state.outline, state.radius);
  update({ radius: least + slider.valueAsNumber * (greatest - least) });
});

byId('diagram').addEventListener('click', ({ clientX, clientY }) => {
  const dots = Array.from(byId('diagram').querySelectorAll('path:has(title)'), (dot) => {
    const { x, y, width, height } = dot.getBoundingClientRect();
    const distance = Math.round(Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY));
    return { bar: Number(dot.textContent.match(/\d+/)) - 1, distance };
  });
  const least = Math.min(REACH, ...dots.map(({ distance }) => distance));
  // Clicking a pile again moves on to its next bar.
  const pile = dots.filter(({ distance }) => distance <= least).map(({ bar }) => bar);
  update({ bar: pile[(pile.indexOf(state.bar ?? -1) + 1) % pile.length] });
});

watch(
  (now) => [now[subjectOf(now)]],
  (result) => {
    byId('shapes').hidden = !result?.names.length;
    const seen =
      result === state.model ? ' The model has seen these items, so a prediction here is no test of it.' : '';
    byId('shape-caption').textContent = result ? `${result.caption}.${seen}` : '';
    setOptions(items, result?.names ?? []);
    // Other data may be in other units.
    update({ radius: undefined });
  },
);

watchSlowly(
  (now) => [now[subjectOf(now)], indexOf(now), now.channel],
  async (result, index, channel) => {
    if (!result?.names.length) return;
    items.selectedIndex = index;
    update({ outline: await session.outline(subjectOf(state), index, channel), bar: undefined });
  },
);

watch(
  ({ outline }) => [outline],
  (outline) => {
    if (!outline) return;
    const { why, cloud } = outline;
    setOptions(
      bars,
      ['None', ...outline.bars.map(({ label }) => label)],
      ['', ...outline.bars.map(({ bar }) => String(bar))],
    );
    setOptions(channels, why?.channels ?? []);
    channels.value = why?.channel ?? '';
    byId('channel-field').hidden = channels.length < 2;
    byId('radius-name').textContent = outline.valueName;
    byId('why').textContent = why?.sum ?? '';
    byId('shares').hidden = !cloud?.shares;
    const labels = cloud?.shares ? shareScale(cloud.shares).labels : [];
    byId('share-labels').replaceChildren(...labels.map((label) => element('span', {}, label)));
  },
);

watch(
  ({ outline, radius, bar }) => [outline, radius ?? outline?.start ?? 0, bar],
  (outline, value, bar) => {
    if (!outline) return;
    const [least, greatest] = rangeOf(outline, value);
    slider.valueAsNumber = (value - least) / (greatest - least);
    slider.ariaValueText = byId('radius-value').textContent = rounded(value);
    bars.value = String(bar ?? '');
  },
);

watchSlowly(
  ({ outline, radius, bar }) => [outline, radius ?? outline?.start ?? 0, bar],
  async (outline, value, bar) => {
    if (!outline) return;
    const frame = await session.frame(value, bar);
    if (outline !== state.outline) return;
    byId('diagram').innerHTML = frame.diagram;
    byId('cloud-note').textContent = frame.note;
    view.show(outline.cloud, frame);
  },
);
