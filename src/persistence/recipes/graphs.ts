// Channels of graphs and meshes: extended persistence of several functions on the vertices.
import { planGraph } from '../graph/definition.ts';
import { isGraph } from '../prepare.ts';
import type { ChannelFamily } from './family.ts';

/** The heat kernel signature is left out if it would take longer than this on one thread. */
const AFFORDABLE_SECONDS = 60;

export const graphChannels: ChannelFamily = {
  names: 'degree, hks-10 (or another time), values, rips, or for meshes height, radial or alpha',
  suits: (sample, options) =>
    isGraph(sample) &&
    options.function === undefined &&
    ['extended', 'sublevel'].includes(options.filtration ?? 'extended'),
  defaults(samples, options) {
    const graphs = samples.filter(isGraph);
    const values = graphs.every(({ vertexValues }) => vertexValues) ? ['values'] : [];
    const isMesh = graphs.every(({ kind }) => kind === 'points');
    const hasLengths = graphs.every((graph) => graph.kind === 'edges' && !graph.unweighted);
    const metric = options.filtration ? [] : isMesh ? ['alpha'] : hasLengths ? ['rips'] : [];
    // These belong to one filtration, in its own units.
    const { threshold, superlevel, subsample, pointMetric } = options;
    if ((threshold ?? subsample ?? pointMetric) !== undefined || superlevel) return [];
    if (isMesh) return [...values, ...metric, 'radial', 'height'];
    if (!graphs.every((graph) => graph.kind === 'points' || graph.lengths.every(Number.isFinite))) return [];
    const seconds = graphs.reduce(
      (sum, graph) => sum + planGraph(graph, { kind: 'extended', function: 'hks' }).seconds,
      0,
    );
    return [...values, ...metric, ...(seconds < AFFORDABLE_SECONDS ? ['hks-10', 'hks-1'] : []), 'degree'];
  },
  optionsOf(name, _samples, { filtration = 'extended' }) {
    if (name === 'alpha' || name === 'rips') return { filtration: name };
    if (name === 'degree' || name === 'values' || name === 'height' || name === 'radial')
      return { filtration, function: name };
    const time = /^hks-([\d.]+)$/.exec(name)?.[1];
    return time === undefined ? undefined : { filtration, function: 'hks', diffusionTime: Number(time) };
  },
};
