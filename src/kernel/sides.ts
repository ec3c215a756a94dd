import { channelKey, choiceOf } from '../diagram/channel.ts';
import { type Diagram, type DiagramInput, toDiagrams } from '../diagram/diagram.ts';
import { type SelectOptions, selectBars } from '../diagram/select.ts';

/** The diagrams of a matrix. With no columns, it is of the rows against themselves. */
export interface Sides {
  readonly rows: readonly Diagram[];
  readonly columns?: readonly Diagram[];
}

/** Validates the rows and columns, and selects the same bars from both. */
export function selectSides(
  inputs: readonly DiagramInput[],
  options: SelectOptions & { readonly against?: readonly DiagramInput[] },
): Sides {
  const all = selectBars([...toDiagrams(inputs), ...toDiagrams(options.against ?? [])], options);
  return { rows: all.slice(0, inputs.length), columns: options.against && all.slice(inputs.length) };
}

/** The options that select the same bars from other diagrams. */
export function selection(selected: readonly Diagram[], options: SelectOptions): SelectOptions {
  const lists = selected[0]?.bars ?? [];
  // Channels without a name may have been chosen from among named ones.
  const keys = options.channels && lists.length > 0 && { channels: lists.map(channelKey) };
  return { ...choiceOf(lists), ...keys, essential: options.essential ?? 'keep' };
}
