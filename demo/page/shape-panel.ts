// One item beside its diagram, with the slider that grows its balls.
import type { ItemShape } from '../worker/shape.ts';
import type { Overview } from '../worker/views.ts';
import { CloudView } from './cloud-view.ts';
import { byId, rounded, setOptions } from './dom.ts';
import { session } from './session.ts';
import { coalesced } from './status.ts';

const item = byId<HTMLSelectElement>('item');
const slider = byId<HTMLInputElement>('radius');
const view = new CloudView(byId('cloud'));

let shape: ItemShape | undefined;

/** The slider runs from 0 to 1, whatever the data's units. */
function filtrationValue({ least, greatest }: ItemShape): number {
  return least + slider.valueAsNumber * (greatest - least);
}

const drawDiagram = coalesced(async () => {
  if (shape) byId('diagram').innerHTML = await session.diagram(item.selectedIndex, filtrationValue(shape));
});

function grow(): void {
  if (!shape) return;
  const value = filtrationValue(shape);
  byId('radius-value').textContent = rounded(value);
  slider.ariaValueText = rounded(value);
  view.show(shape.cloud, value);
  drawDiagram();
}

const drawItem = coalesced(async () => {
  shape = await session.shape(item.selectedIndex);
  slider.valueAsNumber = (shape.start - shape.least) / (shape.greatest - shape.least) || 0;
  byId('radius-name').textContent = shape.valueName;
  byId('cloud-note').textContent = shape.note;
  grow();
});

item.addEventListener('change', drawItem);
slider.addEventListener('input', grow);

export function showShapes({ names }: Overview): void {
  setOptions(item, names);
  byId('shapes').hidden = false;
  drawItem();
}
