// The distance matrix, and the matching behind the chosen cell.
import { byId, setOptions } from './dom.ts';
import { session } from './session.ts';
import { state, update, watch, watchSlowly } from './state.ts';

const panel = byId('distances');
const matrix = byId('matrix');
const lists = ['row', 'column'].map(byId<HTMLSelectElement>);
const KEY_MOVES: Record<string, readonly [number, number]> = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
};

const cells = (): SVGImageElement => matrix.querySelector('.cells image') as SVGImageElement;
const size = (): number => state.comparison?.names.length ?? 0;

function choose(row: number, column: number): void {
  const inside = (index: number): number => Math.max(0, Math.min(size() - 1, Math.floor(index)));
  if (!state.job?.preview) update({ cell: [inside(row), inside(column)] });
}

matrix.addEventListener('click', ({ target, clientX, clientY }) => {
  if (target !== cells()) return;
  const { left, top, width, height } = cells().getBoundingClientRect();
  choose(((clientY - top) / height) * size(), ((clientX - left) / width) * size());
});

matrix.addEventListener('keydown', (event) => {
  if (!(event.key in KEY_MOVES)) return;
  event.preventDefault();
  const [down, across] = KEY_MOVES[event.key].map((step) => step * (event.shiftKey ? 10 : 1));
  choose(state.cell[0] + down, state.cell[1] + across);
});

for (const list of lists) list.addEventListener('change', () => choose(lists[0].selectedIndex, lists[1].selectedIndex));

watch(
  ({ comparison }) => [comparison],
  (comparison) => {
    const names = comparison?.view.order.map((item) => comparison.names[item]) ?? [];
    for (const list of lists) setOptions(list, names);
  },
);

watch(
  ({ comparison, job }) => [comparison, job?.preview],
  (comparison, preview) => {
    panel.hidden = !comparison && !preview;
    panel.classList.toggle('previewing', preview !== undefined);
    matrix.innerHTML = preview ?? comparison?.view.matrix ?? '';
  },
);

watch(
  ({ comparison, job, cell }) => [comparison, job?.preview, cell],
  (comparison, preview, [row, column]) => {
    if (!comparison || preview) return;
    [lists[0].selectedIndex, lists[1].selectedIndex] = [row, column];
    // Not `getBBox`, which is empty while the panel is hidden.
    const [x, y, width] = ['x', 'y', 'width'].map((name) => Number(cells().getAttribute(name)));
    const place = (index: number): number => ((index + 0.5) / size()) * width;
    const marker = matrix.querySelector('.marker') ?? document.createElementNS('http://www.w3.org/2000/svg', 'circle');
    const attributes = { class: 'marker', r: 5, cx: x + place(column), cy: y + place(row) };
    for (const [name, value] of Object.entries(attributes)) marker.setAttribute(name, String(value));
    cells().after(marker);
  },
);

watchSlowly(
  ({ comparison, cell }) => [comparison?.view.order, cell],
  async (order, [row, column]) => {
    if (order) byId('matching').innerHTML = await session.matching(order[row], order[column]);
  },
);
