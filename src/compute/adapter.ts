export interface AdapterInfo {
  readonly name: string;
  /** A CPU posing as a GPU: it shows that shaders are right, and is slower than the CPU backend. */
  readonly software: boolean;
}

export interface ListedAdapter {
  readonly adapter: GPUAdapter;
  /** Whether it cannot be told from an earlier one. Then `adapter` is that one. */
  readonly isHidden?: boolean;
}

export function describeAdapter({ info }: GPUAdapter): AdapterInfo {
  const words = [info.vendor, info.architecture, info.device, info.description];
  return {
    name: [...new Set(words.filter(Boolean))].join(' ') || 'unnamed adapter',
    // Some software adapters do not set isFallbackAdapter.
    software: info.isFallbackAdapter || /llvmpipe|swiftshader|softpipe|basic render/i.test(words.join(' ')),
  };
}

/** WebGPU itself lists no adapters. It offers one for each power preference. */
export async function adaptersByPreference(gpu: GPU | undefined, reason: string): Promise<ListedAdapter[] | string> {
  const fast = await gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!fast) return reason;
  const frugal = await gpu?.requestAdapter({ powerPreference: 'low-power' });
  const isAnother = frugal && describeAdapter(frugal).name !== describeAdapter(fast).name;
  return isAnother ? [{ adapter: fast }, { adapter: frugal }] : [{ adapter: fast }];
}
