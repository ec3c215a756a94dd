const MOST_GROWTH = 16;
/** The weight that earlier measurements keep at each new one. */
const MEMORY = 0.5;

/**
 * How much work a batch should hold, in any unit, so that a submission takes `seconds`. A small batch leaves a
 * large GPU mostly idle, so its rate is too low, but the next batch is larger and corrects it.
 */
export class BatchSize {
  size: number;
  readonly seconds: number;
  readonly #least: number;
  #work = 0;
  #spent = 0;

  constructor(first: number, least: number, seconds: number) {
    this.seconds = seconds;
    this.size = first;
    this.#least = least;
  }

  record(work: number, seconds: number): void {
    // A submission that took far too long must not be averaged away.
    const memory = seconds > 4 * this.seconds ? 0 : MEMORY;
    this.#work = memory * this.#work + work;
    this.#spent = memory * this.#spent + seconds;
    const wanted = (this.seconds * this.#work) / this.#spent;
    this.size = Math.max(this.#least, Math.min(wanted, Math.max(this.size, MOST_GROWTH * work)));
  }
}
