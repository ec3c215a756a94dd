// Files and folders as the browser hands them over.
import type { Chosen } from '../worker/files.ts';

/** Hidden files, Office's lock files, and folders that are never data. */
const PASSED_OVER = /(^|\/)(\.|~\$|node_modules\/|[^/]*\.partial\/)/;

/** Emptying the input lets the same file, once corrected, be chosen again. */
export function takeFiles(input: HTMLInputElement): Chosen[] {
  const files = Array.from(input.files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file }));
  input.value = '';
  return tidy(files);
}

/** Call it during the drop, after which the browser empties the transfer. */
export async function droppedFiles({ items }: DataTransfer): Promise<Chosen[]> {
  const lists = Array.from(items, (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [{ path: file.name, file }] : [];
  });
  return tidy((await Promise.all(lists)).flat());
}

async function filesUnder(entry: FileSystemEntry): Promise<Chosen[]> {
  const path = entry.fullPath.slice(1);
  if (isPassedOver(entry.isFile ? path : `${path}/`)) return [];
  const fail = (reject: (error: Error) => void) => () => reject(new Error(`${path} cannot be read`));
  if (entry.isFile) {
    return [
      {
        path,
        file: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, fail(reject))),
      },
    ];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  // Each call gives the next batch, of 100 in Chromium, and an empty one at the end.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, fail(reject)));
    if (batch.length === 0) return (await Promise.all(entries.map(filesUnder))).flat();
    entries.push(...batch);
  }
}

/** What the user chose by name is never passed over. */
function isPassedOver(path: string): boolean {
  return path.includes('/') && PASSED_OVER.test(path.slice(path.indexOf('/') + 1));
}

/** In the command line's order: 2 before 10, folder by folder. */
function tidy(files: readonly Chosen[]): Chosen[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const byPath = (a: Chosen, b: Chosen): number => {
    const [first, second] = [a.path.split('/'), b.path.split('/')];
    return first.map((part, i) => compare(part, second[i] ?? '')).find(Boolean) ?? 0;
  };
  return files.filter(({ path }) => !isPassedOver(path)).sort(byPath);
}
