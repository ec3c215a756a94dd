// Much of a first call goes to compiling. V8 compiles a long loop twice, once to enter it in mid-run, and again within
// every hot caller. A loop that is called for a short block at a time, from one shared place, is compiled once.

export const BLOCK = 128;
/** For a loop that takes hundreds of steps an entry. */
export const SHORT_BLOCK = 16;

/** Calls a method of `owner` on each block of a range in turn. */
export function inBlocks<Owner>(
  owner: Owner,
  loop: (this: Owner, start: number, end: number) => void,
  start: number,
  end: number,
  block: number = BLOCK,
): void {
  for (let at = start; at < end; at += block) loop.call(owner, at, Math.min(at + block, end));
}
