import type { FiltrationOptions, PersistenceOptions } from '../options.ts';
import type { Sample } from '../sample.ts';

/** The named channels of one kind of data. */
export interface ChannelFamily {
  /** Whether it serves this sample under the user's options. */
  suits(sample: Sample, options: FiltrationOptions): boolean;
  /** The channels to take unasked. None means just the usual filtration. */
  defaults(samples: readonly Sample[], options: FiltrationOptions): string[];
  /** What a name stands for, if anything. */
  optionsOf(name: string, samples: readonly Sample[], options: PersistenceOptions): PersistenceOptions | undefined;
  /** The names that it knows, for a message. */
  readonly names: string;
}
