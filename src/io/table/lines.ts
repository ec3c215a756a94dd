import { checkLimit, MAX_LINES } from '../limits.ts';
import type { TextFile } from '../text.ts';
import type { Cursor } from './decimal.ts';

const TAB = 9;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;

/**
 * Walks through a file's lines. A reader may first try to scan a line of the form that it expects, which makes no
 * strings; unless it gets as far as `endScan`, the line is still there for `next`.
 */
export class Lines implements Cursor {
  /** Of the line last taken, from 1. */
  number = 0;
  text = '';
  at = 0;
  readonly #pieces: Iterator<string>;
  readonly #fileName: string;
  #start = 0;

  constructor(file: TextFile) {
    this.#pieces = file.pieces();
    this.#fileName = file.name;
  }

  /** The next line without its `\n`, or undefined at the end. */
  next(): string | undefined {
    if (!this.startScan()) return undefined;
    const end = this.text.indexOf('\n', this.at);
    this.#start = end + 1 || this.text.length;
    this.number++;
    return this.text.slice(this.at, end < 0 ? undefined : end);
  }

  /** The next line that is not blank, trimmed. */
  nextFilled(): string | undefined {
    let line = this.next()?.trim();
    while (line === '') line = this.next()?.trim();
    return line;
  }

  /** Moves to the start of the next line. False at the end of the file. */
  startScan(): boolean {
    if (this.#start >= this.text.length) {
      checkLimit(this.#fileName, this.number, MAX_LINES, 'lines');
      const { done, value } = this.#pieces.next();
      if (done) return false;
      this.text = value;
      this.#start = 0;
    }
    this.at = this.#start;
    return true;
  }

  /** Moves past `expected`, if that comes next. */
  skip(expected: string): boolean {
    const { text, at } = this;
    for (let i = 0; i < expected.length; i++) if (text.charCodeAt(at + i) !== expected.charCodeAt(i)) return false;
    this.at += expected.length;
    return true;
  }

  /** Moves past a delimiter and the spaces after it. A space stands for any run of spaces and tabs. */
  skipDelimiter(delimiter: string): boolean {
    const { text, at: start } = this;
    const isBlank = delimiter === ' ';
    if (!isBlank && text.charCodeAt(start) !== delimiter.charCodeAt(0)) return false;
    let at = isBlank ? start : start + 1;
    for (let code = text.charCodeAt(at); code === SPACE || (isBlank && code === TAB); ) code = text.charCodeAt(++at);
    this.at = at;
    return at > start;
  }

  /** The text up to the next space or line end. */
  scanWord(): string {
    const { text, at: start } = this;
    while (text.charCodeAt(this.at) > SPACE) this.at++;
    return text.slice(start, this.at);
  }

  /** Takes the line if the scan has reached its end, or with `ignoreRest` a space before more text. */
  endScan(ignoreRest = false): boolean {
    const { text } = this;
    let end = text.charCodeAt(this.at) === RETURN ? this.at + 1 : this.at;
    if (text.charCodeAt(end) !== LINE_FEED) end = ignoreRest && this.skipDelimiter(' ') ? text.indexOf('\n', end) : -1;
    if (end < 0) return false;
    this.#start = end + 1;
    this.number++;
    return true;
  }
}
