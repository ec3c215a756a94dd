import { InputError } from '../../core/errors.ts';
import { checkChannels, parseChannelKey } from '../../diagram/channel.ts';
import { EXTENDED_KINDS } from '../../diagram/filtration.ts';
import { checkDimensions } from '../../diagram/select.ts';
import type { ChannelRecipe } from '../channels.ts';
import { filtrationOf } from '../filtrations.ts';
import { type PersistenceOptions, settingsOf } from '../options.ts';
import { defaultKind, settingsFor } from '../prepare.ts';
import type { Sample } from '../sample.ts';
import { usefulDimensions } from '../useful-dimensions.ts';
import { atomChannels } from './atoms.ts';
import type { ChannelFamily } from './family.ts';
import { graphChannels } from './graphs.ts';
import { imageChannels } from './images.ts';

const FAMILIES: readonly ChannelFamily[] = [atomChannels, graphChannels, imageChannels];

export function chooseRecipes(
  samples: readonly Sample[],
  options: PersistenceOptions & { readonly channels?: readonly string[] },
): ChannelRecipe[] {
  if (samples.length === 0) throw new InputError('there are no samples to choose channels for');
  const family = FAMILIES.find(({ suits }) => samples.every((sample) => suits(sample, options)));
  // A key such as `C-O/H1`, or `degree:ordinary`, needs the recipe that its name starts with.
  const asked =
    options.channels &&
    checkChannels(options.channels).flatMap((key) => parseChannelKey(key).channel?.split(':')[0] ?? []);
  const names = asked
    ? [...new Set(asked)].filter((name) => !EXTENDED_KINDS.some((kind) => kind === name))
    : (family?.defaults(samples, options) ?? []);
  if (names.length === 0) return [recipeOf(samples, options)];
  return names.map((channel) => {
    const own = family?.optionsOf(channel, samples, options);
    if (own) return { channel, ...recipeOf(samples, { ...options, ...own }) };
    const advice = family ? `give ${family.names}` : 'with these options they have no named channels';
    throw new InputError(`the channel ${channel} cannot be computed from these inputs; ${advice}`);
  });
}

function recipeOf(samples: readonly Sample[], options: PersistenceOptions): ChannelRecipe {
  const settings = settingsOf(options);
  const kinds = samples.map((sample) => options.filtration ?? defaultKind(sample, settings));
  const other = kinds.findIndex((kind) => kind !== kinds[0]);
  if (other >= 0) {
    throw new InputError(
      `cannot compare diagrams of different filtrations: ${samples[0].name} is ${kinds[0]} and ${samples[other].name} is ${kinds[other]}`,
    );
  }
  const filtration = filtrationOf(kinds[0], settingsFor(samples[0], kinds[0], settings));
  return { filtration, dimensions: checkDimensions(options.dimensions ?? usefulDimensions(samples, options)) };
}
