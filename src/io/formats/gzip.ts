import { gunzip } from '#runtime';
import { InputError } from '../../core/errors.ts';
import type { FileContent } from '../file.ts';
import { ALWAYS_UNPACKED_BYTES, checkUnpackedSize } from '../limits.ts';

/** Undoes gzip, if the content has it. A large result is measured before it is kept, so a bomb takes little memory. */
export async function unpack(fileName: string, content: FileContent): Promise<Uint8Array | string> {
  if (typeof content === 'string') return content;
  const bytes = ArrayBuffer.isView(content) ? content : new Uint8Array(content);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  let kept: Uint8Array[] | undefined = [];
  let size = 0;
  for await (const piece of inflate(fileName, bytes)) {
    size += piece.length;
    checkUnpackedSize(fileName, size, bytes.length);
    if (size > ALWAYS_UNPACKED_BYTES) kept = undefined;
    kept?.push(piece);
  }
  const whole = new Uint8Array(size);
  let start = 0;
  for await (const piece of kept ?? inflate(fileName, bytes)) {
    whole.set(piece, start);
    start += piece.length;
  }
  return whole;
}

async function* inflate(fileName: string, bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  try {
    yield* gunzip(bytes);
  } catch {
    throw new InputError(`${fileName}: the gzip data is damaged or cut short`);
  }
}
