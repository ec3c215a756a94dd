// Flags that follow from the definitions of filtrations, kernels and estimators.
import { type Command, Option } from 'commander';
import type { FormOption } from '../core/options.ts';
import { listValue, numberValue, wholeValue } from './flags.ts';

export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Adds a flag for each option that can have one. */
export function addDefinedFlags(command: Command, options: Readonly<Record<string, FormOption>>): Command {
  for (const [name, { type, value = 'name', help }] of Object.entries(options)) {
    if (type === 'rows') continue;
    const flag = new Option(type === 'boolean' ? flagOf(name) : `${flagOf(name)} <${value}>`, help);
    if (typeof type !== 'string') flag.choices(type);
    else if (type === 'words') flag.argParser(listValue);
    else if (type !== 'boolean' && type !== 'text') flag.argParser(type === 'whole' ? wholeValue : numberValue);
    command.addOption(flag);
  }
  return command;
}
