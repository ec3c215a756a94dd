// WebGPU in Node: Dawn, from the optional `webgpu` package.
import process from 'node:process';
import { clearImmediate, setImmediate } from 'node:timers';
import type { ListedAdapter } from './adapter.ts';
import { withoutNativeMessages } from './native-messages.ts';

const FASTEST = { powerPreference: 'high-performance' } as const;
const NAP_AFTER_MS = 2;
const NAP_MS = 0.25;

// Dawn crashes if an instance is garbage-collected while its adapter is in use.
const instances = new Map<string, GPU>();

async function requestAdapter(flags: string[], options: GPURequestAdapterOptions): Promise<GPUAdapter | null> {
  const dawn = await import('webgpu');
  // Dawn looks for adapters within this call, and prints what it dislikes about each.
  return withoutNativeMessages(() => {
    const gpu = instances.get(flags.join()) ?? dawn.create(flags);
    instances.set(flags.join(), gpu);
    return gpu.requestAdapter(options);
  });
}

export async function findDawnAdapter(): Promise<GPUAdapter | string> {
  const failure = await import('webgpu').then(() => undefined, whyNotLoaded);
  if (failure) return failure;
  const native = await requestAdapter([], FASTEST);
  if (native) return native;
  if (process.platform !== 'linux') return "no driver offers a WebGPU adapter; update the GPU's driver";
  // Without Vulkan, Mesa's OpenGL ES still runs compute shaders, given a platform that needs no display.
  process.env.EGL_PLATFORM ??= 'surfaceless';
  const compatible = await requestAdapter(['backend=opengles'], { featureLevel: 'compatibility' });
  return (
    compatible ??
    "neither Vulkan nor OpenGL ES offers a WebGPU adapter; install the Vulkan loader (libvulkan1 or vulkan-loader) and the GPU's Vulkan driver"
  );
}

function whyNotLoaded(error: NodeJS.ErrnoException): string {
  const inDeno = 'run topokernel in Deno, which has WebGPU built in';
  if (error.code === 'ERR_MODULE_NOT_FOUND')
    return `the optional package webgpu is not installed; install it, or ${inDeno}`;
  return `the package webgpu does not load on this system (${error.message.split('\n')[0]}); ${inDeno}`;
}

export async function listDawnAdapters(): Promise<ListedAdapter[] | string> {
  const first = await findDawnAdapter();
  if (typeof first === 'string') return first;
  // Dawn names its adapters only in the error for a name that matches none.
  const message = await requestAdapter(['adapter=?'], FASTEST).then(
    () => '',
    (error) => String(error.message ?? error),
  );
  const found = Array.from(message.matchAll(/backend: '(.*)', name: '(.*)'/g), ([, backend, name]) => ({
    backend,
    name,
  }));
  // Where there are several backends, each lists the same GPUs again.
  const names = found.filter(({ backend }) => backend === found[0].backend).map(({ name }) => name);
  const listed: ListedAdapter[] = [{ adapter: first }];
  for (const [index, name] of [...names.entries()].slice(1)) {
    const adapter = await requestAdapter([`adapter=${name}`], FASTEST);
    if (adapter) listed.push({ adapter, isHidden: names.findIndex((other) => other.includes(name)) < index });
  }
  return listed;
}

/** Dawn polls on every turn of the event loop, which would take a whole core. Short naps between turns give it back. */
export async function napUntil<Result>(done: Promise<Result>): Promise<Result> {
  const never = new Int32Array(new SharedArrayBuffer(4));
  const start = performance.now();
  let turn = setImmediate(function nap(): void {
    if (performance.now() - start > NAP_AFTER_MS) Atomics.wait(never, 0, 0, NAP_MS);
    turn = setImmediate(nap);
  });
  try {
    return await done;
  } finally {
    clearImmediate(turn);
  }
}
