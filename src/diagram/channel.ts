// A channel is one list of bars, with what made it. Bars never match across channels.
import { InputError } from '../core/errors.ts';
import type { Filtration } from './filtration.ts';

/** What tells a diagram's channels apart. */
export interface Channel {
  /** Tells apart lists of one homology dimension, such as those of several scales or elements. */
  readonly channel?: string;
  /** Null when the source does not say, as in a plain list of pairs. */
  readonly dimension: number | null;
  /** How this channel was computed, where that is not the diagram's own filtration. */
  readonly filtration?: Filtration;
}

/** Which channels to use. One must satisfy both. */
export interface ChannelChoice {
  /** Homology dimensions. Default: all that the diagrams have. */
  readonly dimensions?: readonly number[];
  /** Names, which stand for all their dimensions, or keys such as `CO/H1`. Default: all that the diagrams have. */
  readonly channels?: readonly string[];
}

/** `CO/H1`; or `H1` or `CO`, if it has only a dimension or only a name. */
export function channelKey({ channel, dimension }: Channel): string {
  return [channel ?? [], typeof dimension === 'number' ? `H${dimension}` : []].flat().join('/');
}

/** The reverse of `channelKey`. */
export function parseChannelKey(key: string): Channel {
  const match = /^(?:(.+)\/)?H(\d+)$/.exec(key);
  if (!match) return { channel: key, dimension: null };
  return { ...(match[1] !== undefined && { channel: match[1] }), dimension: Number(match[2]) };
}

/** What is wrong with a channel's name, if anything is. Keys, and lists of them, must stay unambiguous. */
export function channelNameFault(name: unknown): string | undefined {
  if (typeof name === 'string' && name === name.trim() && /^(?!H\d+$)[^/,]+$/.test(name)) return undefined;
  return `a channel cannot be called ${JSON.stringify(name)}: use text with no slash or comma, and not a dimension such as H1`;
}

/** Removes repeats. */
export function checkChannels(channels: readonly string[]): string[] {
  if (Array.isArray(channels) && channels.length > 0 && channels.every((key) => typeof key === 'string' && key)) {
    return [...new Set(channels)];
  }
  throw new InputError('channels must be a list of at least one name');
}

export function isChosen(list: Channel, { dimensions, channels }: ChannelChoice): boolean {
  return (
    (!dimensions || list.dimension === null || dimensions.includes(list.dimension)) &&
    (!channels || channels.some((key) => key === channelKey(list) || answersTo(list, key)))
  );
}

/** A channel such as `degree:ordinary` answers to `degree` too. */
export function answersTo({ channel }: Channel, name: string | undefined): boolean {
  return channel === name || (name !== undefined && channel?.startsWith(`${name}:`) === true);
}

/** The choice of exactly these channels. It lists keys only if some have names. */
export function choiceOf(lists: readonly Channel[]): ChannelChoice {
  const dimensions = [...new Set(lists.flatMap(({ dimension }) => dimension ?? []))].sort((a, b) => a - b);
  return {
    ...(dimensions.length > 0 && { dimensions }),
    ...(lists.some(({ channel }) => channel !== undefined) && { channels: lists.map(channelKey) }),
  };
}

/** By name, with `scale-2` before `scale-10`, and then by dimension. Stored digests depend on this order. */
export function inChannelOrder(a: Channel, b: Channel): number {
  if (a.channel === b.channel) return (a.dimension ?? 0) - (b.dimension ?? 0);
  const [x, y] = [a, b].map(
    ({ channel = '' }) => `${channel.replace(/\d+/g, (run) => run.padStart(16, '0'))}\0${channel}`,
  );
  return x < y ? -1 : 1;
}
