import { WebGlDevice } from '../../../demo/webgl/device.ts';
import { withContext } from '../../../src/compute/context.ts';
import { Engine, supplyPointDistanceDevice, supplyScaleSpaceDevice } from '../../../src/index.ts';
import { checks as pointDistanceChecks } from '../../gpu/point-distances.checks.ts';
import { checks as scaleSpaceChecks } from '../../gpu/scale-space.checks.ts';

/** Runs the checks of two WGSL kernels on their WebGL2 twins. Gives `passed` or the fault for each, by its name. */
export async function runChecks(names) {
  const engine = new Engine();
  const device = WebGlDevice.supply(engine);
  // The workbench imports the built package, and the checks its source, so each has to be told of the device.
  supplyPointDistanceDevice(engine, device);
  supplyScaleSpaceDevice(engine, device);
  const outcomes = {};
  const checks = { ...pointDistanceChecks, ...scaleSpaceChecks };
  for (const name of names) {
    outcomes[name] = await withContext({ backend: 'gpu', engine }, checks[name]).then(() => 'passed', String);
  }
  return outcomes;
}
