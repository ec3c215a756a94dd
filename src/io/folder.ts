// Which of a folder's files are its data, on disk or dropped on a page.
import { InputError } from '../core/errors.ts';
import { someOf } from '../core/faults.ts';
import { extensionOf, isMoleculeFile } from './file-names.ts';
import { isDataFile } from './formats/index.ts';
import { type WarningOptions, warn } from './item.ts';

/**
 * A folder gives its molecules if it has any, else its other data files, else its workbooks. `names` are paths within
 * `folder`, and one that ends in a slash is a subfolder that was not entered.
 */
export function dataFilesAmong(folder: string, names: readonly string[], options: WarningOptions = {}): string[] {
  // A matrix that we stored has its record beside it.
  const matrices = new Set(
    names.filter((name) => name.endsWith('.npy.json')).flatMap((name) => [name, name.slice(0, -'.json'.length)]),
  );
  const usable = names.filter(
    (name) =>
      !/(^|[/\\])(readme|licen[cs]e|copying)\b[^/\\]*$/i.test(name) && !matrices.has(name) && !name.endsWith('/'),
  );
  const isOtherData = (name: string): boolean =>
    extensionOf(name) !== 'xlsx' && (isDataFile(name) || extensionOf(name) === '');
  const data = new Set(
    [isMoleculeFile, isOtherData, isDataFile].map((test) => usable.filter(test)).find(({ length }) => length > 0),
  );
  if (data.size === 0) throw new InputError(`${folder}: the folder has no data files`);
  const others = names.filter((name) => !data.has(name));
  if (others.length > 0) warn(options, `${folder}: passed over ${someOf(others)}`);
  const subfolders = new Set([...data].map((name) => name.replace(/(^|[/\\])[^/\\]*$/, '')));
  if (subfolders.delete('') && subfolders.size > 0) {
    warn(options, `${folder}: besides its own files, those in ${someOf([...subfolders])} are read`);
  }
  return [...data];
}
