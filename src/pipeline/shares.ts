// A mixture's predictions, split among bars and atoms.
import type { Context } from '../compute/context.ts';
import { channelKey } from '../diagram/channel.ts';
import { simplexOf } from '../diagram/columns.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { spreadSample } from '../kernel/bandwidth.ts';
import { decide } from '../learn/estimator.ts';
import { type AdditivePart, additivePart, barAmounts, invariantPart, type Joint } from '../learn/mixture/additive.ts';
import type { Mixture } from '../learn/mixture/mixture.ts';
import { atomCount } from '../learn/mixture/sources.ts';
import { takeDesign } from '../learn/observations.ts';
import { balanced } from '../learn/probabilities.ts';
import { elementSymbol } from '../persistence/options.ts';
import { pointShares } from '../persistence/point-shares.ts';
import type { PointCloud, Sample } from '../persistence/sample.ts';
import { applyMixture, joinReferences } from './apply-mixture.ts';
import type { Input } from './diagrams.ts';
import type { ChannelEffects, Explanation } from './explain.ts';
import type { Model } from './model.ts';
import { modelWeights } from './model-text.ts';
import { batchesOf, type NewItemOptions, newDiagrams } from './new-items.ts';

const MOST_CHANNELS = 6;
const MOST_BARS = 1500;

interface Shares {
  /** By channel. */
  readonly bars: readonly Float64Array[];
  readonly elements: Record<string, number>;
  readonly constant: number;
  ofAtom(symbol: string): number;
}

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

/** Gives an item's shares of one output. Bars that every training molecule has alike take over the constant. */
async function sharer(mixture: Mixture, joint: Joint, output: number): Promise<(diagram: Diagram) => Shares> {
  const { basis, process } = mixture;
  const part = await additivePart(mixture, joint, output);
  const invariant = basis.elements.length > 0 ? await invariantPart(mixture, joint) : undefined;
  return (diagram) => {
    const bars = barAmounts(basis, part, diagram);
    if (!invariant) return { bars, elements: {}, constant: part.constant, ofAtom: () => 0 };
    const scale = process.total ? 1 : 1 / (atomCount(diagram) || 1);
    const amount = ({ ofAtoms }: AdditivePart, symbol: string): number =>
      ofAtoms.at(basis.elements.indexOf(symbol)) as number;
    const ofAtom = (symbol: string): number =>
      scale * (amount(part, symbol) + part.constant * amount(invariant, symbol));
    const counts = Object.entries(diagram.composition ?? {});
    const moved = barAmounts(basis, invariant, diagram);
    const taken = sum(moved.map(sum)) + sum(counts.map(([symbol, count]) => count * amount(invariant, symbol)));
    return {
      bars: bars.map((list, k) => list.map((own, bar) => scale * (own + part.constant * moved[k][bar]))),
      elements: Object.fromEntries(counts.map(([symbol, count]) => [symbol, count * ofAtom(symbol)])),
      constant: scale * part.constant * (1 - taken),
      ofAtom,
    };
  };
}

export async function explainItems(
  context: Context,
  model: Model,
  inputs: readonly Input[],
  options: NewItemOptions,
): Promise<Explanation[]> {
  const mixture = model.estimator as Mixture;
  const simplices = /^(alpha|rips)$/.test(model.filtration?.kind ?? '');
  const { items, diagrams, design } = await newDiagrams(context, model, inputs, { ...options, simplices });
  const explanations: Explanation[] = [];
  for (const rows of batchesOf(model, diagrams.length)) {
    const some = Array.from(rows, (row) => diagrams[row]);
    const joint = joinReferences(context, model, some, takeDesign(design, rows));
    const { outputs } = await applyMixture(mixture, joint);
    const codes = model.classes && decide(model.balance ? balanced(outputs, model.targets) : outputs);
    const sharers: ((diagram: Diagram) => Shares)[] = [];
    for (const [i, row] of rows.entries()) {
      const code = codes?.[i] ?? 0;
      sharers[code] ??= await sharer(mixture, joint, code);
      const cloud = simplices && isCloud(items[row]) ? items[row] : undefined;
      const explanation = explainOne(sharers[code](joint.diagrams[i]), joint.diagrams[i], outputs[code][i], cloud);
      explanations.push({ ...explanation, ...(model.classes && { class: model.classes[code] }) });
    }
  }
  return explanations;
}

function isCloud(item: Sample | Diagram): item is PointCloud {
  return 'kind' in item && item.kind === 'points';
}

function explainOne(all: Shares, diagram: Diagram, prediction: number, cloud?: PointCloud): Explanation {
  const { bars: shares, elements, constant, ofAtom } = all;
  const bars = diagram.bars.flatMap((list, k) =>
    Array.from(shares[k], (share, bar) => ({
      channel: channelKey(list),
      birth: list.points[2 * bar],
      death: list.points[2 * bar + 1],
      share,
      birthPoints: simplexOf(list.birthPoints, bar),
      deathPoints: simplexOf(list.deathPoints, bar),
    })),
  );
  const placed = sum(shares.map(sum)) + sum(Object.values(elements));
  const atoms =
    cloud &&
    pointShares(cloud, diagram.bars, shares).map(
      (share, i) => share + ofAtom(elementSymbol(cloud.elements?.[i] ?? '')),
    );
  return { name: diagram.name, prediction, constant, remainder: prediction - constant - placed, bars, elements, atoms };
}

export async function channelEffects(context: Context, model: Model): Promise<ChannelEffects[]> {
  const mixture = model.estimator as Mixture;
  const joint = joinReferences(context, model, [], { covariates: [] });
  const sharesOf = await sharer(mixture, joint, mixture.process.outputs.length - 1);
  const diagrams = spreadSample(joint.diagrams, MOST_BARS / 5);
  const shares = diagrams.map((diagram) => sharesOf(diagram).bars);
  const weights = modelWeights(model).filter(({ kernel }) => kernel === 'additive');
  return weights.slice(0, MOST_CHANNELS).map(({ channel, weight }) => {
    const k = diagrams[0].bars.findIndex((list) => (channelKey(list) || channel) === channel);
    const bars = diagrams.flatMap(({ bars: lists }, i) =>
      Array.from(shares[i][k], (effect, bar) => ({
        birth: lists[k].points[2 * bar],
        death: lists[k].points[2 * bar + 1],
        effect,
      })),
    );
    const finite = bars.filter(({ birth, death }) => death - birth < Infinity);
    return { channel, weight, bars: spreadSample(finite, MOST_BARS) };
  });
}
