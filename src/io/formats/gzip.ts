import { InputError } from '../../core/errors.ts';
import type { FileContent } from '../file.ts';
import { ALWAYS_UNPACKED_BYTES, checkUnpackedSize } from '../limits.ts';

// A decompressor may unpack all of a piece at once, so small pieces bound the overshoot past the limit.
const PIECE_BYTES = 32_768;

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
  const gunzip = new DecompressionStream('gzip');
  // A fault in the data rejects the reading side too, where it is reported.
  feed(gunzip.writable.getWriter(), bytes).catch(() => {});
  const reader = gunzip.readable.getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
  } catch {
    throw new InputError(`${fileName}: the gzip data is damaged or cut short`);
  } finally {
    await reader.cancel().catch(() => {});
  }
}

async function feed(writer: WritableStreamDefaultWriter<BufferSource>, bytes: Uint8Array): Promise<void> {
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    await writer.write(bytes.subarray(start, start + PIECE_BYTES) as Uint8Array<ArrayBuffer>);
  }
  await writer.close();
}
