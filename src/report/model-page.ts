import { barEffects } from '../pipeline/explain.ts';
import type { AnyModel } from '../pipeline/model.ts';
import { modelSummary } from '../pipeline/model-text.ts';
import { effectsFigure } from './diagram-figures.ts';
import { htmlDocument } from './document.ts';
import { checkFigureOptions, type FigureOptions } from './figure.ts';
import { observedFigure } from './item-figures.ts';
import { element, tableMarkup } from './markup.ts';

/** What a model chose, how well it validates and which bars matter, as tables and figures for a page. */
export async function modelHtml(model: AnyModel, options: Pick<FigureOptions, 'width'> = {}): Promise<string> {
  checkFigureOptions('modelHtml', options);
  const { classes, validation } = model;
  const blocks = modelSummary(model).map((block) =>
    typeof block === 'string' ? element('p', block) : tableMarkup(block),
  );
  const heldOut = classes
    ? []
    : [
        observedFigure(model, validation.predictions, 'predicted by the fold that held it out', {
          ...options,
          title: 'Observed against predicted',
        }),
      ];
  const subject = classes ? `the score of class ${classes.at(-1)}` : 'the prediction';
  const effects = (await barEffects(model)).map((channel) => effectsFigure(channel, options));
  const caption = `Each diagram shows training bars of one channel, coloured by what they add to ${subject}.`;
  return [
    ...blocks,
    effects.length > 0 ? element('p', caption) : '',
    `<div class="figures">${[...heldOut, ...effects].join('\n')}</div>`,
  ].join('\n');
}

/** The same as one self-contained page. */
export async function modelReportHtml(model: AnyModel): Promise<string> {
  return htmlDocument(`A model of ${model.targetName ?? 'the target'}`, [await modelHtml(model)]);
}
