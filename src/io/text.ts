// From a file's bytes to its text, which is decoded a piece at a time, since a string holds at most 512 MB.
import { InputError } from '../core/errors.ts';
import { checkLimit, MAX_LINE_BYTES } from './limits.ts';

/** What a file holds: its bytes, gzipped or not, or its text. */
export type FileContent = Uint8Array | ArrayBuffer | string;

const HEAD_BYTES = 1 << 20;
const PIECE_BYTES = 1 << 20;
const LINE_FEED = 10;

/** UTF-8 text. Its lines end in `\n`, perhaps with `\r` before it. */
export class TextFile {
  readonly name: string;
  /** In bytes. */
  readonly size: number;
  /** The start of the text, for telling its format. */
  readonly head: string;
  readonly #bytes: Uint8Array;

  constructor(name: string, content: Uint8Array | string) {
    const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
    this.name = name;
    this.size = bytes.length;
    // Spreadsheets on a Mac can end lines with a carriage return alone.
    const returnsOnly = !bytes.includes(LINE_FEED) && bytes.includes(13);
    this.#bytes = returnsOnly ? bytes.map((byte) => (byte === 13 ? LINE_FEED : byte)) : bytes;
    this.head = this.#decode(0, HEAD_BYTES, bytes.length > HEAD_BYTES);
  }

  whole(): string {
    return this.size <= HEAD_BYTES ? this.head : this.#decode(0, this.size);
  }

  /** The text in pieces that end with whole lines. */
  *pieces(): Generator<string> {
    for (let start = 0, end = 0; start < this.size; start = end) {
      end = this.#bytes.indexOf(LINE_FEED, start + PIECE_BYTES) + 1 || this.size;
      checkLimit(this.name, end - start - PIECE_BYTES, MAX_LINE_BYTES, 'bytes in one line');
      yield this.size <= HEAD_BYTES ? this.head : this.#decode(start, end);
    }
  }

  #decode(start: number, end: number, stream = false): string {
    const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: start > 0 });
    try {
      return decoder.decode(this.#bytes.subarray(start, end), { stream });
    } catch {
      throw new InputError(`${this.name}: this is not UTF-8 text; save it as UTF-8 (in a spreadsheet, "CSV UTF-8")`);
    }
  }
}

/** A copy to keep. V8 stores a slice as a view, so one name would hold its whole piece of the file in memory. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}
