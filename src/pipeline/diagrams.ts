import { type ComputeOptions, type Context, withContext } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import { checkOptions } from '../core/options.ts';
import { type Diagram, type DiagramInput, toDiagram } from '../diagram/diagram.ts';
import type { Filtration } from '../diagram/filtration.ts';
import { type SelectOptions, selectBars } from '../diagram/select.ts';
import { diagramsOfSamples } from '../persistence/diagrams.ts';
import { PERSISTENCE_OPTIONS, type PersistenceOptions, settingsOf } from '../persistence/options.ts';
import type { Sample, SampleInput } from '../persistence/sample.ts';
import { toSample } from '../persistence/validate.ts';

/** Raw data or a diagram. A plain list is raw data if `filtration` is given, and `[birth, death]` pairs if not. */
export type Input = SampleInput | DiagramInput;

export interface DiagramOptions extends PersistenceOptions, SelectOptions, ComputeOptions {}

export const DIAGRAM_OPTIONS = /* @__PURE__ */ (() => [...PERSISTENCE_OPTIONS, 'channels', 'essential'] as const)();

/** Computes the diagrams of the raw inputs, checks the others, and selects the same bars from all. */
export function diagramsOf(inputs: readonly Input[], options: DiagramOptions = {}): Promise<Diagram[]> {
  return withContext(options, async (context) => {
    checkOptions('diagramsOf', options, DIAGRAM_OPTIONS);
    return selectBars(await computeDiagrams(context, inputs, options), options);
  });
}

/** The diagrams to learn from. They are not all empty. */
export async function trainingDiagrams(
  context: Context,
  inputs: readonly Input[],
  options: DiagramOptions,
): Promise<Diagram[]> {
  const diagrams = selectBars(await computeDiagrams(context, inputs, options), options);
  checkHasBars(diagrams);
  return diagrams;
}

/** The names of a list of inputs. */
export function namesOf(inputs: readonly Input[]): string[] {
  if (Array.isArray(inputs)) return inputs.map(nameOf);
  throw new InputError(
    'the inputs must be a list of samples or diagrams; for a matrix, give fit the precomputed option',
  );
}

export function isRaw(input: Input, { filtration }: DiagramOptions): input is SampleInput {
  if (Array.isArray(input)) return filtration !== undefined;
  return ArrayBuffer.isView(input) || (input as Sample | undefined)?.kind !== undefined;
}

/** A plain list is named after its place. */
export function nameOf(input: Input, index: number): string {
  return (input as Partial<Diagram> | undefined)?.name ?? `item ${index + 1}`;
}

export function sampleOf(input: Input, index: number): Sample {
  return toSample(input as SampleInput, nameOf(input, index));
}

/** As `diagramsOf`, but with all the bars. `newItems` are for a model, which has already fixed the options. */
export async function computeDiagrams(
  context: Context,
  inputs: readonly Input[],
  options: DiagramOptions,
  newItems = false,
): Promise<Diagram[]> {
  const diagrams = inputs.map((input, i) => (isRaw(input, options) ? undefined : toDiagram(input, nameOf(input, i))));
  const raw = [...inputs.keys()].filter((i) => !diagrams[i]);
  if (raw.length === 0) {
    const other =
      options.filtration &&
      diagrams.find((diagram) => diagram?.filtration && diagram.filtration.kind !== options.filtration);
    if (other)
      throw new InputError(
        `${other.name} is already a diagram, of the ${other.filtration?.kind} filtration and not ${options.filtration}`,
      );
    warnOfUnusedSettings(context, diagrams[0], options);
  } else {
    const samples = raw.map((i) => sampleOf(inputs[i], i));
    const computed = await diagramsOfSamples(context, samples, options, newItems);
    for (const [k, i] of raw.entries()) diagrams[i] = computed[k];
  }
  return diagrams as Diagram[];
}

export function checkHasBars(diagrams: readonly Diagram[]): void {
  if (diagrams.some(({ bars }) => bars.some(({ points }) => points.length > 0))) return;
  const dimensions = diagrams[0].bars.flatMap(({ dimension }) => dimension ?? []);
  const where = dimensions.length > 0 ? ` in homology dimension ${dimensions.join(' and ')}` : '';
  throw new InputError(`every diagram is empty${where}, so there is nothing to learn from`);
}

function warnOfUnusedSettings(context: Context, diagram: Diagram | undefined, options: DiagramOptions): void {
  for (const [setting, value] of Object.entries(settingsOf(options))) {
    if (diagram && value !== diagram.filtration?.[setting as keyof Filtration]) {
      context.onWarning(`${setting} applies only to raw data, and the inputs are already diagrams`);
    }
  }
}
