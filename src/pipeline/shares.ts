// An additive kernel's part of a prediction is Σ coefficient · ⟨reference's features, item's features⟩. Summing the
// references first gives a value at each node of the lattice, and a bar's share is that surface at the bar.
import type { Context } from '../compute/context.ts';
import { channelKey } from '../diagram/channel.ts';
import { simplexOf } from '../diagram/columns.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { spreadSample } from '../kernel/bandwidth.ts';
import { decide } from '../learn/estimator.ts';
import { combineFeatures, type Features, finiteBars, spreadBars } from '../learn/mixture/lattice.ts';
import type { Mixture } from '../learn/mixture/mixture.ts';
import { atomCount } from '../learn/mixture/sources.ts';
import { CONSTANT_VARIANCE } from '../learn/mixture/terms.ts';
import { takeDesign } from '../learn/observations.ts';
import { balanced } from '../learn/probabilities.ts';
import { elementSymbol } from '../persistence/options.ts';
import { pointShares } from '../persistence/point-shares.ts';
import type { PointCloud, Sample } from '../persistence/sample.ts';
import { applyMixture, type Joint, joinReferences } from './apply-mixture.ts';
import type { Input } from './diagrams.ts';
import type { ChannelEffects, Explanation } from './explain.ts';
import type { Model } from './model.ts';
import { modelWeights } from './model-text.ts';
import { batchesOf, type NewItemOptions, newDiagrams } from './new-items.ts';

const MOST_CHANNELS = 6;
const MOST_BARS = 1500;

/** The part of one output that is a sum over bars and atoms. */
interface AdditivePart {
  readonly surfaces: readonly { channel: number; width: number; values: ReadonlyMap<number, number> }[];
  readonly intercept: number;
  /** On each element's share of the atoms, and then on 1 / atoms. */
  readonly slopes: Float64Array;
}

async function additivePart({ basis, process }: Mixture, joint: Joint, output: number): Promise<AdditivePart> {
  const { coefficients, ...line } = process.outputs[output];
  const slopes = line.slopes.slice(0, basis.elements.length && basis.elements.length + 1);
  let intercept =
    line.intercept + process.unit * CONSTANT_VARIANCE * coefficients.reduce((sum, value) => sum + value, 0);
  const surfaces: AdditivePart['surfaces'][number][] = [];
  for (const [k, term] of basis.terms.entries()) {
    if (term.kind !== 'additive' && term.kind !== 'line') continue;
    const features = (await joint.sources.of(term)) as Features;
    const factor = (process.unit * process.weights[k]) / term.scale;
    const sums = combineFeatures(features, joint.references, coefficients).map((sum) => factor * sum);
    if (term.kind === 'additive') {
      const values = new Map(Array.from(features.keys, (key, node) => [key, sums[node]]));
      surfaces.push({ channel: term.channels[0], width: term.width as number, values });
      continue;
    }
    for (const [j, { centre, deviation }] of basis.columns.slice(0, slopes.length).entries()) {
      slopes[j] += deviation && sums[j] / deviation;
      intercept -= deviation && (sums[j] * centre) / deviation;
    }
  }
  return { surfaces, intercept, slopes };
}

/** Features are per atom, and a total is that many times the process. */
function scalesOf({ basis, process }: Mixture, diagram: Diagram): { whole: number; each: number } {
  const size = (basis.elements.length > 0 && atomCount(diagram)) || 1;
  return process.total ? { whole: size, each: 1 } : { whole: 1, each: 1 / size };
}

function barShares(mixture: Mixture, { surfaces }: AdditivePart, diagram: Diagram): Float64Array[] {
  const { each } = scalesOf(mixture, diagram);
  const shares = diagram.bars.map(({ points }) => new Float64Array(points.length / 2));
  for (const { channel, width, values } of surfaces) {
    const frame = mixture.basis.frames[channel];
    spreadBars(finiteBars(diagram.bars[channel].points, frame), frame, width, (key, value, bar) => {
      shares[channel][bar] += each * value * (values.get(key) ?? 0);
    });
  }
  return shares;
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
    const parts: AdditivePart[] = [];
    for (const [i, row] of rows.entries()) {
      const code = codes?.[i] ?? 0;
      parts[code] ??= await additivePart(mixture, joint, code);
      const cloud = simplices && isCloud(items[row]) ? items[row] : undefined;
      const explanation = explainOne(mixture, parts[code], joint.diagrams[i], outputs[code][i], cloud);
      explanations.push({ ...explanation, ...(model.classes && { class: model.classes[code] }) });
    }
  }
  return explanations;
}

function isCloud(item: Sample | Diagram): item is PointCloud {
  return 'kind' in item && item.kind === 'points';
}

function explainOne(
  mixture: Mixture,
  part: AdditivePart,
  diagram: Diagram,
  prediction: number,
  cloud?: PointCloud,
): Explanation {
  const { whole, each } = scalesOf(mixture, diagram);
  const symbols = mixture.basis.elements;
  const shares = barShares(mixture, part, diagram);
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
  // The shares of the elements add up to 1, so the intercept is one more amount that every atom brings.
  const ofAtom = (symbol: string): number => each * (part.intercept + (part.slopes[symbols.indexOf(symbol)] ?? 0));
  const counts = symbols.length > 0 ? Object.entries(diagram.composition ?? {}) : [];
  const elements = Object.fromEntries(counts.map(([symbol, count]) => [symbol, count * ofAtom(symbol)]));
  const constant = counts.length > 0 ? each * part.slopes[symbols.length] : whole * part.intercept;
  const placed = [...bars.map(({ share }) => share), ...Object.values(elements)].reduce((sum, share) => sum + share, 0);
  const atoms =
    cloud &&
    pointShares(cloud, diagram.bars, shares).map(
      (share, i) => share + (counts.length > 0 ? ofAtom(elementSymbol(cloud.elements?.[i] ?? '')) : 0),
    );
  return { name: diagram.name, prediction, constant, remainder: prediction - constant - placed, bars, elements, atoms };
}

export async function channelEffects(context: Context, model: Model): Promise<ChannelEffects[]> {
  const mixture = model.estimator as Mixture;
  const joint = joinReferences(context, model, [], { covariates: [] });
  const part = await additivePart(mixture, joint, mixture.process.outputs.length - 1);
  const diagrams = spreadSample(joint.diagrams, MOST_BARS / 5);
  const shares = diagrams.map((diagram) => barShares(mixture, part, diagram));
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
