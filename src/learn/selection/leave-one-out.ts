// Scores smoothers by leaving each unit out in turn, which costs no more than fitting them.
import { residualSquares } from '../../numeric/statistics.ts';
import { type CostRows, costRow, separatedRows } from '../cost-rows.ts';
import { type PartiallyLinear, predictPartiallyLinear, Robinson, robinson } from '../estimators/robinson.ts';
import { type Smoothed, smooth, smootherRange, smoothOver } from '../estimators/smooth.ts';
import { checkReached, type Design } from '../observations.ts';
import { type BandwidthCurve, BandwidthSearch } from './bandwidth-search.ts';
import { membersOf, type Units } from './units.ts';

export const SMOOTHERS = ['nadaraya-watson', 'robinson'] as const;
export type SmootherName = (typeof SMOOTHERS)[number];

/** A fitted smoother, as plain data. */
export interface SmootherFit<Kernel extends string = string> extends PartiallyLinear {
  readonly kernel: Kernel;
  readonly model: SmootherName;
  readonly bandwidth: number;
  /** The training error, with each item in its own smoother. It falls to zero with the bandwidth. */
  readonly rss: number;
  /** The error with each item, and any twins of it, left out of its own smoother. */
  readonly looRss: number;
  readonly fitted: Float64Array;
  readonly looFitted: Float64Array;
  readonly curve: BandwidthCurve;
}

/** The smoothers to fit, and the items of the regression in the order of its matrix. */
export interface SmootherTask {
  readonly models: readonly SmootherName[];
  readonly names: readonly string[];
  readonly targets: Float64Array;
  readonly design: Design;
  readonly units: Units;
}

/** Several smoothers on one square matrix of costs. They share every pass over it. */
export class LeaveOneOut {
  readonly #task: SmootherTask;
  readonly #costs: CostRows;
  /** Infinite between the items of a unit. */
  readonly #heldOutCosts: CostRows;
  readonly #solvers: Robinson[];
  /** The one whose columns include those of the others. */
  readonly #widest: Robinson;
  readonly #losses = new Map<number, number[]>();

  constructor(costs: CostRows, task: SmootherTask) {
    const linear = task.models.map((model) => model === robinson.name);
    this.#task = task;
    this.#costs = costs;
    const shared = membersOf(task.units).filter(({ length }) => length > 1);
    this.#heldOutCosts = shared.length > 0 ? separatedRows(costs, shared) : costs;
    this.#solvers = linear.map((full) => new Robinson(task.targets, full ? task.design : { covariates: [] }));
    this.#widest = this.#solvers[Math.max(0, linear.indexOf(true))];
  }

  /** The first item with nothing outside its unit at a finite cost, or -1. */
  firstUnreached(): number {
    return this.#task.names.findIndex(
      (_, i) => !costRow(this.#heldOutCosts, i).some((cost, j) => j !== i && cost < Infinity),
    );
  }

  /** Each model at its best bandwidth: of two an octave over the whole useful range, and then between them. */
  search(): Omit<SmootherFit, 'kernel'>[] {
    const { greatest, octaves } = smootherRange(this.#heldOutCosts);
    for (const top of [greatest, greatest * Math.SQRT1_2]) {
      for (const smoothed of smoothOver(this.#heldOutCosts, this.#widest.columns, { greatest: top, octaves }, true)) {
        this.#score(smoothed);
      }
    }
    const grid = [...this.#losses.keys()];
    return this.#solvers.map((_, m) => {
      const search = new BandwidthSearch((bandwidth) => ({
        bandwidth,
        loss: (this.#losses.get(bandwidth) ?? this.#score(this.#smooth(bandwidth)))[m],
      }));
      const { bandwidth } = search.tryAll(grid).refine().best();
      return { ...this.#describe(m, this.#smooth(bandwidth)), curve: search.curve() };
    });
  }

  /** Each model at one bandwidth. */
  at(bandwidth: number): Omit<SmootherFit, 'kernel'>[] {
    const smoothed = this.#smooth(bandwidth);
    return this.#score(smoothed).map((_, m) => this.#describe(m, smoothed));
  }

  #smooth(bandwidth: number): Smoothed {
    return smooth(this.#heldOutCosts, this.#widest.columns, { bandwidth, leaveOut: true })[0];
  }

  #score(smoothed: Smoothed): number[] {
    const { names, targets } = this.#task;
    checkReached(smoothed.means.values.findIndex(Number.isNaN) / smoothed.means.columns, names);
    const losses = this.#solvers.map((solver) => residualSquares(targets, solver.solve(smoothed).looFitted));
    this.#losses.set(smoothed.bandwidth, losses);
    return losses;
  }

  #describe(m: number, smoothed: Smoothed): Omit<SmootherFit, 'kernel'> {
    const { models, targets, design } = this.#task;
    const { bandwidth, logDensity } = smoothed;
    const { model, looFitted } = this.#solvers[m].solve(smoothed);
    const costs = this.#costs;
    // Joining its own smoother draws an item's fit towards its target by its share of the weight, which spares a pass.
    const withItself = (loo: number, i: number): number =>
      loo + (targets[i] - loo) / (1 + Math.exp(logDensity[i] + costRow(costs, i)[i] / bandwidth));
    const fitted =
      costs === this.#heldOutCosts
        ? looFitted.map(withItself)
        : predictPartiallyLinear(model, costs, bandwidth, design);
    const [rss, looRss] = [fitted, looFitted].map((values) => residualSquares(targets, values));
    const curve = { bandwidths: [bandwidth], looRss: [looRss] };
    return { model: models[m], bandwidth, rss, looRss, fitted, looFitted, ...model, curve };
  }
}
