// The runtimes have no one kind of error for a lack of memory, and an error from a thread arrives without its code.
const NO_MEMORY =
  /allocation failed|failed to allocate|out of memory|not enough memory|cannot allocate memory|reaching memory limit/i;
const TOO_LONG = /^Invalid string length|^Cannot create a string longer/;

/** One line for an error which says that the job is too large for this process, and undefined for any other. */
export function describeShortage({ message, code }: Error & { readonly code?: unknown }): string | undefined {
  if (code === 'ERR_WORKER_INIT_FAILED') {
    return 'a thread could not start, for lack of memory or under a limit on processes; give fewer --threads';
  }
  if (NO_MEMORY.test(message)) {
    return 'out of memory; allow this process more, give fewer --threads or inputs, or stream a matrix with -o FILE.npy';
  }
  return TOO_LONG.test(message)
    ? 'a text is longer than JavaScript can hold; split the input, or use .npy files'
    : undefined;
}
