/** Reports how much of the current piece of work is done, from 0 to 1. */
export type Tick = (fraction: number) => void;
