// A file being read: its bytes, its text, and what its reader has to tell the user.
import { InputError } from '../core/errors.ts';
import { extensionOf, stemOf } from './file-names.ts';
import { checkLimit, MAX_LINE_BYTES, MAX_LINES } from './limits.ts';

/** What a file holds: its bytes, gzipped or not, or its text. */
export type FileContent = Uint8Array | ArrayBuffer | string;

const PIECE_BYTES = 1 << 20;
const LINE_FEED = 10;
const RETURN = 13;

export class DataFile {
  readonly name: string;
  readonly stem: string;
  readonly extension: string;
  readonly bytes: Uint8Array;
  readonly warnings: { readonly line?: number; readonly message: string }[] = [];
  /** For the line that says what was read: the columns that were used, and what was passed over. */
  readonly notes = { columns: [] as string[], skipped: new Set<string>() };
  #head: string | undefined;
  #lastLineFeed: number | undefined;

  constructor(name: string, content: Uint8Array | string) {
    this.name = name;
    this.stem = stemOf(name);
    this.extension = extensionOf(name);
    this.bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  }

  /** The start of the text, for telling its format. */
  get head(): string {
    this.#head ??= this.#decode(0, PIECE_BYTES, this.bytes.length > PIECE_BYTES);
    return this.#head;
  }

  /** UTF-8 text, in which every line ends in `\n`. */
  text(start = 0, end = this.bytes.length): string {
    return start === 0 && this.bytes.length <= PIECE_BYTES ? this.head : this.#decode(start, end);
  }

  /** Where a piece of whole lines ends. Text is read in pieces, since a string holds at most 512 MB. */
  pieceEnd(start: number): number {
    const { bytes } = this;
    const end = bytes.indexOf(this.lastLineFeed < 0 ? RETURN : LINE_FEED, start + PIECE_BYTES) + 1 || bytes.length;
    checkLimit(this.name, end - start - PIECE_BYTES, MAX_LINE_BYTES, 'bytes in one line');
    return end;
  }

  /** Stops counting at `most`. */
  countLines(most: number): number {
    const { bytes } = this;
    let count = 0;
    for (let start = 0; start < bytes.length && count < most; count++)
      start = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
    return count;
  }

  get lastLineFeed(): number {
    this.#lastLineFeed ??= this.bytes.lastIndexOf(LINE_FEED);
    return this.#lastLineFeed;
  }

  warn(message: string, line?: number): void {
    if (this.warnings.at(-1)?.message !== message) this.warnings.push({ message, line });
  }

  #decode(start: number, end: number, stream = false): string {
    const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: start > 0 });
    try {
      const text = decoder.decode(this.bytes.subarray(start, end), { stream });
      // Spreadsheets on a Mac can end lines with a carriage return alone.
      return text.includes('\n') ? text : text.replaceAll('\r', '\n');
    } catch {
      throw new InputError(`${this.name}: this is not UTF-8 text; save it as UTF-8 (in a spreadsheet, "CSV UTF-8")`);
    }
  }
}

export class Lines {
  /** Of the line last taken, from 1. */
  number = 0;
  readonly #file: DataFile;
  readonly #lastLineFeed: number;
  /** A piece of the file, and its first byte and its end. It is decoded only when a line of it is wanted as text. */
  #text = '';
  #first = 0;
  #end = 0;
  /** Where the next line starts in `#text`. Past its end, this counts bytes. */
  #start = 0;

  constructor(file: DataFile) {
    this.#file = file;
    this.#lastLineFeed = file.lastLineFeed;
  }

  /** The next line without its `\n`, or undefined at the end. */
  next(): string | undefined {
    if (this.#start >= this.#text.length) {
      const file = this.#file;
      checkLimit(file.name, this.number, MAX_LINES, 'lines');
      const first = this.#end + this.#start - this.#text.length;
      if (first >= file.bytes.length) return undefined;
      this.#end = file.pieceEnd(first);
      this.#text = file.text(first, this.#end);
      this.#first = first;
      this.#start = 0;
    }
    const start = this.#start;
    const end = this.#text.indexOf('\n', start);
    this.#start = end + 1 || this.#text.length;
    this.number++;
    return this.#text.slice(start, end < 0 ? undefined : end);
  }

  /** Gives the next line to `cells` as bytes. If that is refused, the line is still the next. */
  scan(cells: { scan(start: number, line: number): number }): boolean {
    const beyond = this.#start - this.#text.length;
    if (beyond < 0 && this.#text.length !== this.#end - this.#first) return false;
    const start = this.#end + beyond;
    if (start > this.#lastLineFeed || this.number > MAX_LINES) return false;
    const end = cells.scan(start, this.number + 1);
    if (end < 0) return false;
    this.#start += end + 1 - start;
    this.number++;
    return true;
  }

  /** The next line that is not blank, trimmed. */
  nextFilled(): string | undefined {
    let line = this.next()?.trim();
    while (line === '') line = this.next()?.trim();
    return line;
  }
}

/** A copy to keep. V8 stores a slice as a view, so one name would hold its whole piece of the file in memory. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}
