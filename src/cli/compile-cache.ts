// Node 22.8 and later can keep compiled code between runs. Deno does so by itself, and Node 20 cannot for ES modules.
import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import Module from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import process from 'node:process';

const WRITABLE_BY_OTHERS = 0o022;
/** In such a folder, as in /tmp, only its owner can replace an entry. */
const STICKY = 0o1000;

export function cacheCompiledCode(): void {
  const { enableCompileCache } = Module as { enableCompileCache?(folder: string): { directory?: string } };
  const { env } = process;
  if (!enableCompileCache || process.versions.deno || env.NODE_COMPILE_CACHE || env.NODE_DISABLE_COMPILE_CACHE) return;
  try {
    // Cached code runs unchecked, and Node's default folder is in /tmp, where another user may have made it.
    const folder = privateFolder(join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'topokernel'));
    // Workers take the folder from the environment.
    if (folder && enableCompileCache(folder).directory) env.NODE_COMPILE_CACHE = folder;
  } catch {
    // With no home, or a read-only one, the command only starts later.
  }
}

/**
 * Makes a folder, and returns its real path, if no other user but root can change or replace it. Windows has no such
 * modes to check, and gets none.
 */
export function privateFolder(path: string): string | undefined {
  const user = process.geteuid?.();
  const isGuarded = (folder: string, mayBeShared: boolean): boolean => {
    const { uid, mode } = statSync(folder);
    const isClosed = !(mode & WRITABLE_BY_OTHERS) || (mayBeShared && Boolean(mode & STICKY));
    return (uid === user || uid === 0) && isClosed && (dirname(folder) === folder || isGuarded(dirname(folder), true));
  };
  let existing = path;
  while (!existsSync(existing)) existing = dirname(existing);
  // Under sudo, this keeps root's folders out of the user's home.
  if (user === undefined || !isGuarded(realpathSync(existing), true)) return undefined;
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const folder = realpathSync(path);
  return isGuarded(folder, false) ? folder : undefined;
}
