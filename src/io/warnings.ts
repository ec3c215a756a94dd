import type { DataFile } from './file.ts';
import { type WarningOptions, warn } from './item.ts';

/** Gathers the warnings of many files, so that each kind is given once. */
export class WarningList {
  readonly #kinds = new Map<string, { text: string; files: Set<string> }>();

  add({ name, warnings }: DataFile): this {
    for (const { line, message } of warnings) {
      const kind = message.replace(/"(\\.|[^"])*"|\d+/g, '');
      const first = { text: `${name}${line ? `, line ${line}` : ''}: ${message}`, files: new Set<string>() };
      if (!this.#kinds.has(kind)) this.#kinds.set(kind, first);
      this.#kinds.get(kind)?.files.add(name);
    }
    return this;
  }

  give(options: WarningOptions): void {
    for (const { text, files } of this.#kinds.values()) {
      warn(options, files.size > 1 ? `${text} (likewise in ${files.size - 1} more of the files)` : text);
    }
  }
}
