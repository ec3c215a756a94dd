import type { Block, Matrix } from 'topokernel';
import { matrixFigure } from 'topokernel/report';
import { FIGURE } from './views.ts';

const MOST_CELLS = 300;
const INTERVAL_MS = 250;

/** Draws a symmetric matrix again and again as its blocks arrive, from an even sample of its entries. */
export function previewer(size: number, show: (svg: string) => void): (block: Block) => void {
  const side = Math.min(size, MOST_CELLS);
  const sample: Matrix = { rows: side, columns: side, values: new Float64Array(side * side).fill(Number.NaN) };
  const itemAt = (cell: number): number => Math.floor((cell * size) / side);
  const firstCellFrom = (item: number): number => Math.ceil((item * side) / size);
  let due = 0;
  const draw = async (): Promise<void> => {
    due = Infinity;
    show(await matrixFigure(sample, { ...FIGURE, title: "Distances so far, in the files' order" }));
    due = performance.now() + INTERVAL_MS;
  };
  draw();
  return ({ row, column, rows, columns, values }) => {
    for (let y = firstCellFrom(row); y < firstCellFrom(row + rows); y++) {
      for (let x = Math.max(y, firstCellFrom(column)); x < firstCellFrom(column + columns); x++) {
        const value = values[(itemAt(y) - row) * columns + itemAt(x) - column];
        sample.values[y * side + x] = value;
        sample.values[x * side + y] = value;
      }
    }
    if (performance.now() >= due) draw();
  };
}
