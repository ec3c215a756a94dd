export { curveFigure } from './curve-figure.ts';
export { type DiagramFigureOptions, diagramFigure, matchingFigure } from './diagram-figures.ts';
export type { FigureOptions } from './figure.ts';
export { fitFigure, type Observations, scalingFigure, targetFigure } from './item-figures.ts';
export { dendrogramFigure, type MatrixFigureOptions, matrixFigure } from './matrix-figures.ts';
export { modelHtml, modelReportHtml } from './model-page.ts';
export { reportFigures, reportHtml, tableHtml } from './page.ts';
export type { Figure } from './sections.ts';
