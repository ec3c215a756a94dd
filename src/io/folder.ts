// Which of a folder's files are its data, on disk or dropped on a page.
import { InputError } from '../core/errors.ts';
import { someOf } from '../core/faults.ts';
import { extensionOf, isMoleculeFile } from './file-names.ts';
import { isDataFile } from './formats/index.ts';
import { isStructureFile } from './formats/structures.ts';
import { type WarningOptions, warn } from './item.ts';

/**
 * A folder gives its XYZ files if it has any; else its structure files or its images, if they outnumber its other
 * data files; else those; else its workbooks.
 * `names` are paths within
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
  const isImage = (name: string): boolean => extensionOf(name) === 'png';
  const isOtherData = (name: string): boolean =>
    extensionOf(name) !== 'xlsx' &&
    !isImage(name) &&
    !isStructureFile(name) &&
    (isDataFile(name) || extensionOf(name) === '');
  // A table often lies among structures or images, and a plot among tables. VASP's other files have no extension.
  const rivals = usable.filter((name) => isOtherData(name) && extensionOf(name) !== '').length;
  const prevailing = [isStructureFile, isImage].filter((test) => usable.filter(test).length > rivals);
  const data = new Set(
    [isMoleculeFile, ...prevailing, isOtherData, isDataFile]
      .map((test) => usable.filter(test))
      .find(({ length }) => length > 0),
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
