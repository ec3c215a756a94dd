// The diagram to show for one item of a result and, under a mixture, why the item got its prediction.
import {
  type AnyModel,
  type Bars,
  type Diagram,
  type DiagramOptions,
  diagramsOf,
  type Explanation,
  explain,
  filtrationOptions,
  type Item,
  type Predictors,
} from 'topokernel';
import { rounded } from '../words.ts';
import type { Job } from './job.ts';

/** The items of a result, with what makes their diagrams and what explains them. */
export interface Subject {
  readonly items: readonly Item[];
  readonly options: DiagramOptions;
  /** Present if the result made them for all its items. */
  readonly diagrams?: readonly Diagram[];
  readonly model?: AnyModel;
  readonly predictors?: Predictors;
}

export interface Pictured {
  readonly item: Item;
  readonly diagram: Diagram;
  readonly why?: Why;
}

export interface Why {
  /** The names of the model's channels in which the item has bars. The diagram is that of `channel`. */
  readonly channels: readonly string[];
  readonly channel: string;
  /** The share of each of the diagram's bars, and of each of the item's points. */
  readonly bars: readonly number[];
  readonly atoms?: Float64Array;
  /** How the parts add up to the prediction. */
  readonly sum: string;
}

/** The entries that `birthPoints` and `deathPoints` have for each bar. */
export const CORNERS = 4;

export function explains(model: AnyModel): boolean {
  return model.estimator.model === 'mixture';
}

export function keyOf({ channel, dimension }: Omit<Bars, 'points'>): string {
  return [channel, dimension === null ? '' : `H${dimension}`].filter(Boolean).join('/');
}

export async function picture(
  subject: Subject,
  index: number,
  channel: string | undefined,
  job: Job,
): Promise<Pictured> {
  const { items, options, diagrams, model, predictors } = subject;
  const item = items[index];
  if (model && explains(model)) {
    const [explanation] = await explain(model, [item], { ...job, ...predictorsAt(predictors, index), backend: 'cpu' });
    return { item, ...explained(model, explanation, channel) };
  }
  const compute = async (settings: DiagramOptions): Promise<Diagram> =>
    (await diagramsOf([item], { ...job, ...options, ...settings, backend: 'cpu' }))[0];
  const diagram = diagrams?.[index] ?? (await compute({}));
  const { filtration } = diagram;
  if (!filtration || !hasBalls(item, diagram)) return { item, diagram };
  // Only the item on show needs to know the points of its bars.
  return { item, diagram: await compute({ ...filtrationOptions(filtration), simplices: true }) };
}

/** Whether the item's bars come from balls about its points. */
export function hasBalls(item: Item, { filtration }: Diagram): boolean {
  const growsBalls = (filtration?.kind === 'alpha' || filtration?.kind === 'rips') && !filtration.window;
  return growsBalls && 'kind' in item && item.kind === 'points';
}

function predictorsAt({ groups, covariates = {} }: Predictors = {}, index: number): Predictors {
  const columns = Object.entries(covariates).map(([name, values]) => [name, [values[index]]]);
  return { groups: groups && [groups[index]], covariates: Object.fromEntries(columns) };
}

function explained(model: AnyModel, explanation: Explanation, wanted: string | undefined): Omit<Pictured, 'item'> {
  const all = model.references[0].bars;
  const names = [...new Set((model.recipes ?? all).map(({ channel = '' }) => channel))];
  const listsOf = (name: string): { list: Bars; bars: Explanation['bars'] }[] =>
    all
      // One recipe can make several channels, such as `degree:ordinary` and `degree:relative`.
      .filter(({ channel = '' }) => channel === name || (model.recipes && (!name || channel.startsWith(`${name}:`))))
      .map((list) => ({ list, bars: explanation.bars.filter((bar) => bar.channel === keyOf(list)) }));
  const channels = names.filter((name) => listsOf(name).some(({ bars }) => bars.length > 0));
  const channel = [wanted, 'all', channels[0]].find((name) => channels.includes(name as string)) ?? names[0];
  const lists = listsOf(channel);
  const padded = (points: readonly number[]): number[] => Array.from({ length: CORNERS }, (_, k) => points[k] ?? -1);
  const diagram: Diagram = {
    name: explanation.name,
    filtration: model.recipes?.find((recipe) => (recipe.channel ?? '') === channel)?.filtration ?? model.filtration,
    bars: lists.map(({ list, bars }) => ({
      channel: list.channel,
      dimension: list.dimension,
      points: Float64Array.from(bars.flatMap(({ birth, death }) => [birth, death])),
      birthPoints: Int32Array.from(bars.flatMap(({ birthPoints }) => padded(birthPoints))),
      deathPoints: Int32Array.from(bars.flatMap(({ deathPoints }) => padded(deathPoints))),
    })),
  };
  const bars = lists.flatMap((list) => list.bars.map(({ share }) => share));
  return { diagram, why: { channels, channel, bars, atoms: explanation.atoms, sum: sumOf(explanation) } };
}

function sumOf({ prediction, constant, remainder, atoms, class: label }: Explanation): string {
  const [whole, placed, fixed, rest] = [prediction, prediction - constant - remainder, constant, remainder].map(
    (value) => rounded(value, 5),
  );
  const subject = label === undefined ? 'The prediction' : `The score of class ${label}`;
  return `${subject}, ${whole}, is ${placed} from the ${atoms ? 'points' : 'bars'}, a constant of ${fixed}, and ${rest} that cannot be split among them.`;
}
