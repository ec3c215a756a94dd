import { type AdapterInfo, type Backend, type Devices, describeDevices, Engine } from 'topokernel';
import { WebGlDevice } from '../webgl/device.ts';

export interface MachineSummary extends Devices {
  /** Only where WebGPU is missing. */
  readonly webgl?: AdapterInfo;
  /** The graphics device has failed, and all later work is the CPU's. */
  readonly failed: boolean;
}

/** The workers and graphics devices that every job shares. */
export class Machine {
  readonly engine: Engine = new Engine();
  readonly webgl: WebGlDevice | undefined;
  readonly #devices: Devices;
  #gpuFailed = false;

  constructor(devices: Devices) {
    this.webgl = devices.gpu ? undefined : WebGlDevice.supply(this.engine);
    this.#devices = devices;
  }

  get summary(): MachineSummary {
    const { webgl } = this;
    const failed = this.#gpuFailed || webgl?.lost === true;
    return { ...this.#devices, webgl: webgl && { name: webgl.name, software: webgl.software }, failed };
  }

  static async open(): Promise<Machine> {
    return new Machine(await describeDevices());
  }

  /** Passes warnings on, and learns from them that the engine has given up its GPU. */
  watching(onWarning: (message: string) => void): (message: string) => void {
    return (message) => {
      this.#gpuFailed ||= /^the GPU (failed|did not start)/.test(message);
      onWarning(message);
    };
  }

  /** The auction needs WebGPU. */
  distanceBackend(asked: Backend): Backend {
    return this.#devices.gpu ? asked : 'cpu';
  }

  /** For point distances and the scale-space kernel. `auto` takes no software renderer, as with WebGPU. */
  entrywiseBackend(asked: Backend): Backend {
    const { webgl } = this;
    if (this.summary.failed) return 'cpu';
    return this.#devices.gpu || (webgl && (asked === 'gpu' || !webgl.software)) ? asked : 'cpu';
  }
}
