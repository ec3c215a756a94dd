// Diagrams as the items of `compare` and `fit`: the kernels and channels to try, with their matrices.

import type { Context } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import { pick } from '../core/options.ts';
import { type Channel, type ChannelChoice, channelKey, choiceOf, isChosen } from '../diagram/channel.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { equalDiagrams } from '../diagram/equal.ts';
import { commonFiltration, selectBars } from '../diagram/select.ts';
import { type DistanceMatrix, type DistanceOptions, distanceMatrix } from '../distance/index.ts';
import { combiningOrder, type DistanceSettings, distanceSettings } from '../distance/settings.ts';
import type { KernelFamily, KernelOptions } from '../kernel/gram.ts';
import { isDistanceKernel, KERNEL_OWN_OPTIONS, type KernelParameters, kernelDefinition } from '../kernel/settings.ts';
import { submatrix } from '../learn/matrices.ts';
import type { GramMaker } from '../learn/selection/candidate.ts';
import type { Units } from '../learn/selection/units.ts';
import { type CostSource, indices } from '../learn/view.ts';
import { elementShares } from './domain.ts';
import type { CandidateSettings, ItemRecord, ItemSet, KernelCandidate } from './item-set.ts';

/** Channels that are taken or left together. */
type Part = readonly Channel[];

export interface DiagramSetOptions extends Pick<DistanceOptions, 'onBlock'> {
  readonly kernels: readonly KernelParameters[];
  /** Matrices that the caller computed. Each is then a part. */
  readonly known: readonly DistanceMatrix[];
  /** What to choose among: single channels, or the names of channels with all their dimensions. */
  readonly choose: 'channels' | 'names' | 'nothing';
  readonly landmarks?: Int32Array;
}

const ROUGH_DIRECTIONS = 8;

/** The distance by which a model with this kernel tells what is near its training items. */
export function domainSettings(settings: KernelParameters): DistanceSettings {
  const { kernel, dimensions, channels, essential } = settings;
  return distanceSettings(
    isDistanceKernel(kernel)
      ? pick(settings, KERNEL_OWN_OPTIONS)
      : { metric: 'sliced', dimensions, channels, essential },
  );
}

export class DiagramSet implements ItemSet {
  readonly names: readonly string[];
  readonly #context: Context;
  readonly #diagrams: readonly Diagram[];
  readonly #options: DiagramSetOptions;
  readonly #against: readonly Diagram[] | undefined;
  readonly #parts: readonly Part[];
  readonly #distances = new Map<string, Matrix>();

  /** The diagrams' bars are already selected. */
  constructor(context: Context, diagrams: readonly Diagram[], options: DiagramSetOptions) {
    const { known, landmarks, choose } = options;
    this.names = diagrams.map(({ name }) => name);
    this.#context = context;
    this.#diagrams = diagrams;
    this.#options = options;
    this.#against = landmarks && this.#take(landmarks);
    const knownParts = known.map(({ settings }) => diagrams[0].bars.filter((list) => isChosen(list, settings)));
    if (new Set(knownParts.flat()).size < knownParts.flat().length) {
      throw new InputError('several distance matrices must each be of other homology dimensions or channels');
    }
    this.#parts = known.length > 0 ? knownParts : partsOf(diagrams, choose);
    for (const [k, matrix] of known.entries()) {
      const part = landmarks ? submatrix(matrix, indices(matrix.rows), landmarks) : matrix;
      this.#distances.set(partKey(matrix.settings, knownParts[k]), part);
    }
  }

  twins(): Units {
    return equalDiagrams(this.#diagrams);
  }

  /** Its atoms, those other than hydrogen, and its bars in dimension 0, of which a cloud has one for each point. */
  sizesOf(item: number): number[] {
    const { composition = {}, bars } = this.#diagrams[item];
    const atoms = Object.values(composition).reduce((sum, count) => sum + count, 0);
    const components = bars[0].dimension === 0 ? bars[0].points.length / 2 : 0;
    return [atoms, atoms - (composition.H ?? 0), components].filter((size) => size > 0);
  }

  roughDistances(items: Int32Array): Promise<Matrix> {
    const quietly = { ...this.#context, backend: 'cpu', onProgress: () => {} } as const;
    return distanceMatrix(this.#take(items), {
      ...quietly,
      essential: 'drop',
      metric: 'sliced',
      directions: ROUGH_DIRECTIONS,
    });
  }

  /** Fewer channels come first, and so win a tie. */
  async candidates(): Promise<KernelCandidate[]> {
    const candidates: KernelCandidate[] = [];
    for (const asked of this.#options.kernels) {
      // A distance over several channels comes free from those over each; other kernels are computed again.
      for (const parts of combinations(this.#parts, isDistanceKernel(asked.kernel))) {
        const taken = this.#diagrams[0].bars.filter((list) => parts.some((part) => part.includes(list)));
        candidates.push(await this.#candidate({ ...asked, ...this.#choice(taken) }));
      }
    }
    return candidates;
  }

  domainDistances(settings: CandidateSettings): Promise<CostSource> {
    return this.#distanceSource(domainSettings(settings as KernelParameters));
  }

  record(settings: CandidateSettings, references: Int32Array): ItemRecord {
    return {
      references: selectBars(this.#take(references), settings).map(({ name, bars }) => ({ name, bars })),
      filtration: commonFiltration(this.#diagrams),
      elements: elementShares(this.#diagrams),
    };
  }

  /** Beside named channels, even those without a name must be chosen by their keys. */
  #choice(lists: readonly Channel[]): ChannelChoice {
    const areNamed = choiceOf(this.#diagrams[0].bars).channels !== undefined;
    return { dimensions: choiceOf(lists).dimensions, channels: areNamed ? lists.map(channelKey) : undefined };
  }

  #take(items: Int32Array): Diagram[] {
    return Array.from(items, (item) => this.#diagrams[item]);
  }

  async #distanceSource(settings: DistanceSettings): Promise<CostSource> {
    const parts: Matrix[] = [];
    for (const part of this.#parts.filter(([first]) => isChosen(first, settings))) {
      const key = partKey(settings, part);
      // Only one matrix can be shown as it fills.
      const onBlock = this.#distances.size === 0 ? this.#options.onBlock : undefined;
      const options = { ...settings, ...this.#context, ...this.#choice(part), against: this.#against, onBlock };
      if (!this.#distances.has(key)) this.#distances.set(key, await distanceMatrix(this.#diagrams, options));
      parts.push(this.#distances.get(key) as Matrix);
    }
    return { parts, order: combiningOrder(settings), squared: false };
  }

  async #candidate(asked: KernelParameters): Promise<KernelCandidate> {
    const { kernel, ...options } = asked;
    const definition = kernelDefinition(kernel);
    if (definition.form === 'distance') {
      const metric = distanceSettings(definition.settle(options, []));
      const source = { ...(await this.#distanceSource(metric)), squared: definition.squared };
      return { kernel, source, settings: { kernel, ...metric } };
    }
    const family = await this.#family(this.#diagrams, { ...asked, against: this.#against });
    const source = family.costs ? { parts: [family.costs], order: 1, squared: false } : this.#gramMaker(family);
    return { kernel, source, settings: family.settings };
  }

  async #family(diagrams: readonly Diagram[], options: KernelOptions): Promise<KernelFamily> {
    // Loaded on demand, so that a page with the default kernels does without.
    const { prepareKernel } = await import('../kernel/gram.ts');
    return prepareKernel(diagrams, { ...options, ...this.#context });
  }

  #gramMaker({ settings, range, gram }: KernelFamily): GramMaker {
    const among = async (items: Int32Array): Promise<GramMaker> =>
      this.#gramMaker(await this.#family(this.#take(items), settings));
    return { range, gram, among };
  }
}

function partKey({ metric, directions }: DistanceSettings, part: Part): string {
  return `${metric} ${directions} ${part.map(channelKey)}`;
}

/** A part that has no bars in any diagram is no choice. */
function partsOf(diagrams: readonly Diagram[], choose: DiagramSetOptions['choose']): Part[] {
  const all = diagrams[0].bars;
  if (choose === 'nothing') return [all];
  const used = all.filter((_, k) => diagrams.some(({ bars }) => bars[k].points.length > 0));
  if (choose === 'channels') return used.map((list) => [list]);
  return [...new Set(used.map(({ channel }) => channel))].map((name) => all.filter(({ channel }) => channel === name));
}

/** Each part alone, then pairs if asked and there are three, then all. */
function combinations(parts: readonly Part[], withPairs: boolean): (readonly Part[])[] {
  const singles = parts.map((part) => [part]);
  const pairs = withPairs && parts.length === 3 ? [2, 1, 0].map((k) => parts.toSpliced(k, 1)) : [];
  return parts.length === 1 ? singles : [...singles, ...pairs, parts];
}
