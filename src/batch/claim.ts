// One writer at a time in a folder, even if an earlier one was only suspended and wakes later.
//
// A writer's claim is a subfolder that it touches as long as it lives, and that the next writer takes away once the
// touching stops. Every file that a writer adds, removes or moves out passes through its claim by renames, so the
// file system itself refuses a writer that has lost it. A lock file cannot do that: the holder may be suspended
// between checking the lock and acting on it.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { mkdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { InputError } from '../core/errors.ts';

const TOUCH_MS = 500;
/** A claim that is watched for this long and never touched is over. No two machines' clocks are compared. */
const LAPSE_MS = 4000;
const CLAIM_NAME = /^writer-[\da-f-]{36}(\.ended)?$/;
const ENDED = '.ended';
/** Within a claim, a file that is not yet written whole or is being removed. */
const SCRATCH = 'scratch';

export class Claim {
  /** Fires once the claim is found to be lost. */
  readonly lost: AbortSignal;
  readonly #loss = new AbortController();
  readonly #folder: string;
  readonly #own: string;
  readonly #subject: string;

  private constructor(folder: string, subject: string) {
    this.lost = this.#loss.signal;
    this.#folder = folder;
    this.#own = join(folder, `writer-${randomUUID()}`);
    this.#subject = subject;
  }

  /** Runs `work` as the only writer of `folder`, which is removed if it ends empty. Messages speak of `subject`. */
  static async hold<Result>(
    folder: string,
    subject: string,
    signal: AbortSignal | undefined,
    work: (claim: Claim) => Promise<Result>,
  ): Promise<Result> {
    const claim = new Claim(folder, subject);
    await claim.#acquire(signal);
    const timer = setInterval(() => claim.#touch(), TOUCH_MS);
    try {
      for (const ended of claimsIn(folder)) if (ended.endsWith(ENDED)) await clear(ended);
      return await work(claim);
    } catch (error) {
      claim.check();
      throw error;
    } finally {
      clearInterval(timer);
      // Whatever is left lapses, and the next writer clears it.
      await end(claim.#own)
        .then(clear)
        .then(() => rmdir(folder))
        .catch(() => {});
    }
  }

  /** Throws if the claim is lost. A file of the folder that was opened before this returns is this writer's. */
  check(): void {
    if (!existsSync(this.#own)) {
      this.#loss.abort(new InputError(`another process took over the writing of ${this.#subject}`));
    }
    this.lost.throwIfAborted();
  }

  /** Puts a new file in the folder. Whoever has an earlier one of that name open keeps the earlier one. */
  async create(name: string, text: string, mode?: number): Promise<void> {
    await writeFile(join(this.#own, SCRATCH), text, { flush: text !== '', mode });
    await rename(join(this.#own, SCRATCH), join(this.#folder, name));
  }

  async remove(name: string): Promise<void> {
    if (!existsSync(join(this.#folder, name))) return;
    await rename(join(this.#folder, name), join(this.#own, SCRATCH));
    await rm(join(this.#own, SCRATCH));
  }

  async moveOut(name: string, destination: string): Promise<void> {
    await rename(join(this.#folder, name), join(this.#own, name));
    await rename(join(this.#own, name), destination);
  }

  /** Each writer makes its claim before it looks for others, so of any two, at least one sees the other. */
  async #acquire(signal: AbortSignal | undefined): Promise<void> {
    for (;;) {
      await mkdir(this.#own, { recursive: true });
      const rival = claimsIn(this.#folder).find((claim) => claim !== this.#own && !claim.endsWith(ENDED));
      if (rival === undefined) return;
      await rm(this.#own, { recursive: true, force: true });
      if (await isTouched(rival, signal)) throw new InputError(`another process is writing ${this.#subject}`);
    }
  }

  #touch(): void {
    try {
      this.check();
      utimesSync(this.#own, new Date(), new Date());
    } catch {
      // A lost claim has fired its signal, and a disk that fails will fail the next write too.
    }
  }
}

/** Where a file of the folder is, also if its writer died while moving it out. */
export function locate(folder: string, name: string): string | undefined {
  return [folder, ...claimsIn(folder)].map((place) => join(place, name)).find((path) => existsSync(path));
}

function claimsIn(folder: string): string[] {
  return namesIn(folder)
    .filter((name) => CLAIM_NAME.test(name))
    .map((name) => join(folder, name));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    ignoreAbsent(error);
    return [];
  }
}

/** Watches a claim until it is touched or gone, and ends it if it lapses. */
async function isTouched(claim: string, signal: AbortSignal | undefined): Promise<boolean> {
  const touchedAt = (): number | undefined => statSync(claim, { throwIfNoEntry: false })?.mtimeMs;
  const first = touchedAt();
  for (let waited = 0; waited < LAPSE_MS; ) {
    // At random, so that two writers that started together do not make way for each other for ever.
    const pause = 50 + 100 * Math.random();
    await delay(pause);
    signal?.throwIfAborted();
    waited += pause;
    const latest = touchedAt();
    if (latest === undefined) return false;
    if (first !== undefined && latest !== first) return true;
  }
  await end(claim).catch(ignoreAbsent);
  return false;
}

async function end(claim: string): Promise<string> {
  await rename(claim, claim + ENDED);
  return claim + ENDED;
}

/** Gives the folder back any file that was on its way out. Two writers may be doing this at once. */
async function clear(ended: string): Promise<void> {
  for (const name of namesIn(ended)) {
    // A dot starts the name under which NFS keeps a removed file that is still open.
    if (name === SCRATCH || name.startsWith('.')) continue;
    await rename(join(ended, name), join(ended, '..', name)).catch(ignoreAbsent);
  }
  await rm(ended, { recursive: true, force: true }).catch(() => {});
}

function ignoreAbsent(error: unknown): void {
  if (!['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
}
