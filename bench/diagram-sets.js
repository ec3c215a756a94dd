// Inputs for the distance benchmarks, as lists of [birth, death] pairs.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { randomLcg, randomNormal } from 'd3-random';
import { barsOf, orbits, persistenceDiagrams } from 'topokernel';
import { readItems } from 'topokernel/node';
import { sharedPath } from './harness.js';

async function diagramsOf(samples, options) {
  const diagrams = await persistenceDiagrams(samples, { ...options, backend: 'cpu' });
  return diagrams.map((diagram) => barsOf(diagram).filter(([, death]) => death < Infinity));
}

export async function studyDiagrams() {
  const files = Array.from({ length: 10 }, (_, i) => sharedPath('data/fullerene-msu/xyz', `C${30 + 2 * i}.xyz`));
  return diagramsOf(await readItems(files));
}

export async function allCageDiagrams() {
  return diagramsOf(await readItems([sharedPath('data/fullerene-msu/xyz')]));
}

export function orbitDiagrams(count, points, seed) {
  return diagramsOf(orbits({ count, points, seed }));
}

/** Bars drawn uniformly from the triangle above the diagonal of the unit square. */
export function uniformDiagrams(count, bars, seed) {
  const random = randomLcg(seed);
  const bar = () => [random(), random()].sort((a, b) => a - b);
  return Array.from({ length: count }, () => Array.from({ length: bars }, bar));
}

/** Each bar falls by chance into one of five tight clusters, so some must cross from one to another. */
export function clusteredDiagrams(count, bars, seed) {
  const random = randomLcg(seed);
  const noise = randomNormal.source(random)(0, 0.002);
  const bar = () => {
    const cluster = Math.floor(5 * random());
    return [cluster + noise(), 2 * cluster + 5 + noise()];
  };
  return Array.from({ length: count }, () => Array.from({ length: bars }, bar));
}

/** Two diagrams between which every full matching costs the same. */
export function crossingLines(bars, seed) {
  const random = randomLcg(seed);
  return [() => [0, 4 + random()], () => [random(), 5]].map((bar) => Array.from({ length: bars }, bar));
}

/** Dimension 1 of square images of noise. */
export function imageDiagrams(count, side, levels, seed) {
  const random = randomLcg(seed);
  const line = () => Array.from({ length: side }, () => Math.floor(levels * random()));
  const images = Array.from({ length: count }, () => Array.from({ length: side }, line));
  return diagramsOf(images, { filtration: 'cubical', dimensions: [1] });
}

/** Dimension 0 of uniform clouds in a cube, without the essential bar. */
export function componentDiagrams(count, points, seed) {
  const random = randomLcg(seed);
  const cloud = () => Array.from({ length: points }, () => [random(), random(), random()]);
  return diagramsOf(Array.from({ length: count }, cloud), { filtration: 'rips', dimensions: [0] });
}

/** Orbits of 10 to 3,000 points, evenly spread on a logarithmic scale. */
export function mixedDiagrams(count, seed) {
  const random = randomLcg(seed);
  const sized = (_, i) => orbits({ count: 5, points: Math.round(10 * 300 ** random()), seed: seed + i })[i % 5];
  return diagramsOf(Array.from({ length: count }, sized));
}

/** The 200 shapes of SHREC 2010, at a scale that the seed picks. */
export function shrecDiagrams(descriptor, seed) {
  const shapes = JSON.parse(gunzipSync(readFileSync(sharedPath('data/shrec10-diagrams', `${descriptor}.json.gz`))));
  return shapes.map(({ diagrams }) => diagrams[seed % diagrams.length]);
}

export async function heraDiagrams() {
  const files = ['A', 'B'].map((side) => sharedPath('data/hera/wasserstein', `test_5000_${side}`));
  return (await readItems(files)).map((diagram) => barsOf(diagram));
}
