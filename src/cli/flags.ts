// How flags are declared, and how their values are read.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { toNumber } from '../io/table/numbers.ts';

export function numberValue(text: string): number {
  const value = text.includes(',') ? Number.NaN : toNumber(text);
  if (Number.isNaN(value)) throw new InvalidArgumentError('Give a number, such as 0.5.');
  return value;
}

export function wholeValue(text: string): number {
  const value = numberValue(text);
  if (!Number.isSafeInteger(value) || value < 0) throw new InvalidArgumentError('Give a whole number.');
  return value;
}

/** Words parted by commas. A repeated option adds to the list. */
export function listValue(text: string, earlier: readonly string[] = []): string[] {
  const words = text.split(',').map((word) => word.trim());
  if (words.includes('')) throw new InvalidArgumentError('Give a list such as a,b.');
  return [...earlier, ...words];
}

export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

/** Adds options under a heading of their own in the help. */
export function group(command: Command, heading: string, add: (command: Command) => Command): Command {
  return add(command.optionsGroup(heading)).optionsGroup('Options:');
}
