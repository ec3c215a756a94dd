/** How long one submission to the GPU should take: far below any watchdog, and far above the cost of waiting for it. */
export const SUBMISSION_SECONDS = 0.05;
const MOST_GROWTH = 16;
/** The weight that earlier measurements keep at each new one. */
const MEMORY = 0.5;

/**
 * How much work a batch should hold, in any unit, so that a submission takes SUBMISSION_SECONDS. A small batch leaves a
 * large GPU mostly idle, so its rate is too low, but the next batch is larger and corrects it.
 */
export class BatchSize {
  size: number;
  readonly #least: number;
  #work = 0;
  #seconds = 0;

  constructor(first: number, least: number) {
    this.size = first;
    this.#least = least;
  }

  record(work: number, seconds: number): void {
    // A submission that took far too long must not be averaged away.
    const memory = seconds > 4 * SUBMISSION_SECONDS ? 0 : MEMORY;
    this.#work = memory * this.#work + work;
    this.#seconds = memory * this.#seconds + seconds;
    const wanted = (SUBMISSION_SECONDS * this.#work) / this.#seconds;
    this.size = Math.max(this.#least, Math.min(wanted, Math.max(this.size, MOST_GROWTH * work)));
  }
}
