// From the sites that a crystallographer lists to one whole cell of atoms.
import { InputError } from '../../core/errors.ts';
import { cellFromParameters } from '../cell.ts';
import type { DataFile } from '../file.ts';
import { checkLimit, MAX_POINTS } from '../limits.ts';
import { type Atom, fromFractions } from './atoms.ts';
import type { Operator } from './space-groups.ts';

export interface Site extends Atom {
  readonly occupancy: number;
  /** Sites of one assembly, such as a residue, with different alternatives are never there together. */
  readonly assembly?: string;
  readonly alternative?: string;
}

/** In ångströms: sites this near are one, up to the rounding of their coordinates. */
const SAME_SITE = 0.1;
/** Partly occupied sites nearer than any bond are two places for one atom. */
const SPLIT_SITE = 0.7;
const BIN_LENGTH = 3;
const FULL = 0.99;

export function cellOf(file: DataFile, parameters: readonly number[]): Float64Array {
  const cell = cellFromParameters(parameters);
  if (typeof cell === 'string') throw new InputError(`${file.name}: ${cell}`);
  return cell;
}

/** Keeps of each assembly the alternative with the highest mean occupancy, or the first of equals, as fully there. */
export function likeliestAlternatives(file: DataFile, sites: readonly Site[]): Site[] {
  const assemblies = new Map<string | undefined, Map<string, { total: number; count: number }>>();
  for (const { assembly, alternative, occupancy } of sites) {
    if (!alternative) continue;
    const options = assemblies.get(assembly) ?? new Map();
    const { total, count } = options.get(alternative) ?? { total: 0, count: 0 };
    assemblies.set(assembly, options.set(alternative, { total: total + (occupancy || 0), count: count + 1 }));
  }
  const chosen = new Map<string | undefined, string>();
  for (const [assembly, options] of assemblies) {
    if (options.size === 1) continue;
    const means = Array.from(options, ([name, { total, count }]) => ({ name, mean: total / count }));
    chosen.set(assembly, means.reduce((best, other) => (other.mean > best.mean + 1e-9 ? other : best)).name);
    file.warn('of alternate locations, only the most occupied are kept');
  }
  return sites.flatMap((site) => {
    if (!site.alternative || !chosen.has(site.assembly)) return site;
    return chosen.get(site.assembly) === site.alternative ? { ...site, occupancy: 1 } : [];
  });
}

interface Place {
  readonly fractions: readonly number[];
  readonly element: string;
  /** The sites that share it, so that each counts once however many operators fix it. */
  readonly sites: Set<Site>;
  occupancy: number;
}

/**
 * Applies the operators to sites in fractions of the cell. A place that several sites share goes to the most occupied,
 * and one that is less than half occupied in all is left out.
 */
export function fillCell(
  file: DataFile,
  sites: readonly Site[],
  operators: readonly Operator[],
  cell: Float64Array,
): Atom[] {
  checkLimit(file.name, sites.length * operators.length, MAX_POINTS, 'sites times symmetry operators');
  const bins = [0, 3, 6].map((at) => Math.min(1000, Math.ceil(Math.hypot(...cell.subarray(at, at + 3)) / BIN_LENGTH)));
  const grid = new Map<number, Place[]>();
  // A bin, or with `steps` one of the eight that meet nearest to the position.
  const binOf = (fractions: readonly number[], steps = 0): number =>
    fractions.reduce((key, fraction, k) => {
      const step = (steps >> k) & 1 ? ((fraction * bins[k]) % 1 < 0.5 ? -1 : 1) : 0;
      return key * bins[k] + ((Math.floor(fraction * bins[k]) + step + bins[k]) % bins[k]);
    }, 0);
  const places: Place[] = [];
  for (const site of sites.toSorted((a, b) => b.occupancy - a.occupancy)) {
    const {
      element,
      occupancy,
      position: [x, y, z],
    } = site;
    if (occupancy < FULL)
      file.warn('some sites are partly occupied: each goes to its main element, or is left out if under half full');
    for (const operator of operators) {
      const fractions = operator
        .map(([a, b, c, shift]) => a * x + b * y + c * z + shift)
        .map((value) => value - Math.floor(value));
      const isHere = (place: Place): boolean => {
        const offset = fractions.map((value, k) => value - place.fractions[k] - Math.round(value - place.fractions[k]));
        return (
          Math.hypot(...fromFractions(offset, cell)) <
          (occupancy < FULL && place.occupancy < FULL ? SPLIT_SITE : SAME_SITE)
        );
      };
      let place: Place | undefined;
      for (let steps = 0; steps < 8 && !place; steps++) place = grid.get(binOf(fractions, steps))?.find(isHere);
      if (!place) {
        place = { fractions, element, sites: new Set(), occupancy: 0 };
        places.push(place);
        if (!grid.get(binOf(fractions))?.push(place)) grid.set(binOf(fractions), [place]);
      }
      if (place.element !== element && occupancy >= FULL)
        file.warn('atoms of two elements lie on one site, which goes to the first');
      if (!place.sites.has(site)) place.occupancy += occupancy;
      place.sites.add(site);
    }
  }
  return places
    .filter(({ occupancy }) => occupancy >= 0.5 - 1e-6)
    .map(({ element, fractions }) => ({ element, position: fromFractions(fractions, cell) }));
}
