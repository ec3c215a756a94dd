// What the command line prints.
import { once } from 'node:events';
import { fstatSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import { fileFault } from '../io/node/errors.ts';
import type { Content } from '../io/table/csv.ts';

const STANDARD_OUTPUT = 1;
/** What stands before the host in a Redis URL. A mistyped command has its URL quoted back as an option or a path. */
const REDIS_CREDENTIALS = /(rediss?:\/+).*@/gi;

/** Prints one line on standard error. Control characters in a user's names cannot break it or drive the terminal. */
export function printMessage(message: string): void {
  const line = message.trim().replace(/\p{Cc}+/gu, ' ');
  process.stderr.write(`topokernel: ${line.replace(REDIS_CREDENTIALS, '$1…@')}\n`);
}

/** Prints a result on standard output, whole or with an error. */
export async function printOutput(content: Content | string): Promise<void> {
  // To a file, process.stdout overlooks a write that a full disk or a size limit cuts short.
  const isFile = fstatSync(STANDARD_OUTPUT).isFile();
  for (const piece of typeof content === 'string' ? [content] : content) {
    if (isFile) writeToFile(piece);
    else if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
  }
}

function writeToFile(piece: string | Uint8Array): void {
  try {
    writeFileSync(STANDARD_OUTPUT, piece);
  } catch (error) {
    throw fileFault('write', 'to standard output', error);
  }
}
