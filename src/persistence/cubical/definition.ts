import { InputError } from '../../core/errors.ts';
import type { Filtration, FiltrationKind } from '../../diagram/filtration.ts';
import { NEVER } from '../barcode.ts';
import type { FiltrationDefinition } from '../definition.ts';
import { NANOSECOND, SAMPLE_SECONDS, type SamplePlan } from '../plan.ts';
import { asGrid } from '../prepare.ts';
import type { Grid } from '../sample.ts';
import { firstOutside } from '../validate.ts';
import { BYTES_PER_PIXEL, imagePersistence } from './image.ts';
import { checkShapeFunction, shapeFunction } from './shape-functions.ts';
import { BYTES_PER_VOXEL, volumePersistence } from './volume.ts';

export const cubical = /* @__PURE__ */ gridFiltration('cubical', 3, 'at most 3 axes');
export const series = /* @__PURE__ */ gridFiltration('sublevel', 1, 'one row or column; use cubical for an image');

function gridFiltration(kind: FiltrationKind, mostAxes: number, takes: string): FiltrationDefinition<Grid> {
  return {
    settings: ['superlevel', 'function', 'toward', 'centre', 'foreground', 'dark'],
    leastThreshold: -Infinity,
    defaultDimensions: [mostAxes > 1 ? 1 : 0],
    prepare(sample, settings) {
      const { superlevel } = settings;
      const grid = asGrid(sample, kind);
      checkShapeFunction(grid, kind, settings);
      const { name, shape, values } = grid;
      if (shape.length > mostAxes) {
        throw new InputError(`${name} is ${shape.join(' × ')}, and the ${kind} filtration takes ${takes}`);
      }
      // A cell that never enters masks an image. In a series it is more likely a fault.
      const mask = kind === 'cubical' ? (superlevel ? -Infinity : Infinity) : undefined;
      const [least, most] = [mask === -Infinity ? mask : -NEVER, mask === Infinity ? mask : NEVER];
      const bad = firstOutside(values, least, most);
      if (bad < 0) return grid;
      const advice = mask ? `; to leave a cell out, give it ${mask}` : '';
      throw new InputError(`${name}: value ${bad + 1} is not a finite number${advice}`);
    },
    usefulDimension: ({ shape }) => shape.length - 1,
    plan: planGrid,
    compute({ sample, filtration }, barcode, workspace) {
      const { shape } = sample;
      const { superlevel } = filtration;
      const { values: given, end } = shapeFunction(sample, filtration, workspace);
      if (end !== undefined) barcode.get(0)?.endEssentialAt(end);
      const sign = superlevel ? -1 : 1;
      const values =
        superlevel || given.includes(Infinity) ? given.map((value) => Math.min(sign * value, NEVER)) : given;
      if (shape.length === 3) volumePersistence(values, shape, barcode, workspace);
      else imagePersistence(values, shape.at(-1) ?? 1, barcode, workspace);
      return {};
    },
  };
}

function planGrid({ shape, values }: Grid, filtration: Filtration): SamplePlan {
  const isVolume = shape.length === 3;
  const framed = shape.reduce((product, length) => product * (length + 2), 1);
  const bytes = framed * ((isVolume ? BYTES_PER_VOXEL : BYTES_PER_PIXEL) + (filtration.function ? 24 : 0));
  const seconds = SAMPLE_SECONDS + values.length * (isVolume ? 1200 : 80) * NANOSECOND;
  return { seconds, bytes, reserved: bytes, remedy: 'crop it or lower its resolution', search: false };
}
