/** A file's name without its folder, `.gz` and extension. */
export function stemOf(fileName: string): string {
  return withoutExtension(fileName.slice(Math.max(fileName.lastIndexOf('/'), fileName.lastIndexOf('\\')) + 1));
}

export function withoutExtension(path: string): string {
  return path.replace(/\.gz$/i, '').replace(/(?<=[^/\\])\.[a-z]\w*$/i, '');
}

/** In lower case, without the dot, and looking through `.gz`. */
export function extensionOf(fileName: string): string {
  return /\.([a-z]\w*)$/i.exec(fileName.replace(/\.gz$/i, ''))?.[1].toLowerCase() ?? '';
}

export function isMoleculeFile(fileName: string): boolean {
  return /^(ext)?xyz$/.test(extensionOf(fileName));
}
