import type { AnyModel } from '../pipeline/model.ts';
import { modelText } from '../pipeline/model-text.ts';
import { htmlDocument } from './document.ts';
import { observedFigure } from './item-figures.ts';
import { element } from './markup.ts';

/** What a model chose and how well it validates, as tables and figures for a page. */
export async function modelHtml(model: AnyModel): Promise<string> {
  const heldOut =
    !model.classes &&
    observedFigure(model, model.validation.predictions, 'predicted by the fold that held it out', {
      title: 'Observed against predicted',
    });
  return `${element('p', modelText(model))}\n<div class="figures">${heldOut || ''}</div>`;
}

/** The same as one self-contained page. */
export async function modelReportHtml(model: AnyModel): Promise<string> {
  return htmlDocument(`A model of ${model.targetName ?? 'the target'}`, [await modelHtml(model)]);
}
