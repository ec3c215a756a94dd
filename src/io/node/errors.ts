import { InputError } from '../../core/errors.ts';

const CAUSES: Readonly<Record<string, string | undefined>> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'part of the path is not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is too large',
};

/** Turns the system's refusal into one line that names the file. Other errors pass unchanged. */
export function fileFault(action: 'read' | 'write', path: string, error: unknown, hint = ''): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  if (!code || error instanceof InputError) return error;
  return new InputError(`cannot ${action} ${path}: ${CAUSES[code] ?? message}${hint}`);
}
