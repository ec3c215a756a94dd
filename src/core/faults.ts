import { InputError } from './errors.ts';

/** A fault at one line of a file. */
export function faultAt(file: { readonly name: string }, line: number, cause: string): InputError {
  return new InputError(`${file.name}, line ${line}: ${cause}`);
}

/** A piece of the user's text, quoted and short enough for a one-line message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** The first few of a list, for a message. */
export function someOf(names: readonly string[], count = 3): string {
  const shown = names.slice(0, count).map(quote).join(', ');
  return names.length > count ? `${shown} and ${names.length - count} more` : shown;
}
