// The heat kernel signature (Sun, Ovsjanikov and Guibas): the diagonal of exp(−tL), where L = I − S is the normalised
// Laplacian. It is summed as a Chebyshev series in S, so each vertex looks only as far as the heat spreads.
import type { Workspace } from '../../core/workspace.ts';
import type { Skeleton } from './skeleton.ts';

/** Products with S. They give twice as many terms, after which the coefficients are below 1e-14. */
export function heatSteps(time: number): number {
  return Math.ceil(4 * Math.sqrt(time) + 4);
}

export function degreesOf({ size, ends, weights }: Skeleton, workspace: Workspace): Float64Array {
  const degrees = workspace.floats(size);
  for (let i = 0; i < ends.length; i++) degrees[ends[i]] += weights?.[i >> 1] ?? 1;
  return degrees;
}

export function heatSignature(graph: Skeleton, time: number, workspace: Workspace): Float64Array {
  const { size } = graph;
  const degrees = degreesOf(graph, workspace);
  const { starts, targets, factors } = normalisedAdjacency(graph, degrees, workspace);
  const coefficients = seriesOf(time);
  const signature = workspace.floats(size);
  let current = workspace.floats(size);
  let previous = workspace.floats(size);
  const ball = workspace.ints(size);
  const seenBy = workspace.ints(size).fill(-1);
  for (let source = 0; source < size; source++) {
    if (source % 64 === 0) workspace.progress(source / size);
    ball[0] = source;
    seenBy[source] = source;
    current[source] = 1;
    let sum = coefficients[0];
    let reached = 1;
    for (let step = 1, expanded = 0; 2 * step < coefficients.length; step++) {
      for (const end = reached; expanded < end; expanded++) {
        for (let at = starts[ball[expanded]]; at < starts[ball[expanded] + 1]; at++) {
          if (seenBy[targets[at]] !== source) ball[reached++] = targets[at];
          seenBy[targets[at]] = source;
        }
      }
      // With vₖ = Tₖ(S)e, the diagonal of T₂ₖ is 2vₖ·vₖ − 1, and that of T₂ₖ₋₁ is 2vₖ·vₖ₋₁, since S has none.
      let even = 0;
      let odd = 0;
      for (let i = 0; i < reached; i++) {
        const vertex = ball[i];
        let product = 0;
        for (let at = starts[vertex]; at < starts[vertex + 1]; at++) product += factors[at] * current[targets[at]];
        const next = step === 1 ? product : 2 * product - previous[vertex];
        previous[vertex] = next;
        even += next * next;
        odd += next * current[vertex];
      }
      sum += coefficients[2 * step - 1] * 2 * odd + coefficients[2 * step] * (2 * even - 1);
      [current, previous] = [previous, current];
    }
    for (let i = 0; i < reached; i++) current[ball[i]] = previous[ball[i]] = 0;
    // As in SciPy's Laplacian, a lone vertex keeps its heat.
    signature[source] = degrees[source] > 0 ? sum : 1;
  }
  return signature;
}

function normalisedAdjacency(
  { size, ends, weights }: Skeleton,
  degrees: Float64Array,
  workspace: Workspace,
): { starts: Int32Array; targets: Int32Array; factors: Float64Array } {
  const starts = workspace.ints(size + 1);
  for (const end of ends) starts[end]++;
  for (let vertex = 0; vertex < size; vertex++) starts[vertex + 1] += starts[vertex];
  const targets = workspace.ints(ends.length);
  const factors = workspace.floats(ends.length);
  for (let i = 0; i < ends.length; i++) {
    const at = --starts[ends[i]];
    const weight = weights?.[i >> 1] ?? 1;
    targets[at] = ends[i ^ 1];
    factors[at] = weight && weight / Math.sqrt(degrees[ends[i]]) / Math.sqrt(degrees[ends[i ^ 1]]);
  }
  return { starts, targets, factors };
}

/** The Chebyshev coefficients of exp(t(x − 1)), which are 2e⁻ᵗIₖ(t), by Miller's backward recurrence for the ratios. */
function seriesOf(time: number): Float64Array {
  const count = 2 * heatSteps(time) + 1;
  const terms = new Float64Array(count).fill(1);
  for (let k = 2 * count, ratio = 0; k > 0; k--) {
    ratio = 1 / ((2 * k) / time + ratio);
    if (k < count) terms[k] = ratio;
  }
  for (let k = 1; k < count; k++) terms[k] *= k === 1 ? 2 : terms[k - 1];
  const total = terms.reduce((a, b) => a + b);
  return terms.map((term) => term / total);
}
