import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig, type EnvironmentOptions, type Plugin, type Rolldown } from 'vite';

const portableEntries = { index: 'src/index.ts', report: 'src/report/index.ts', worker: 'src/worker.ts' };
const nodeEntries = {
  node: 'src/node.ts',
  batch: 'src/batch/index.ts',
  cli: 'src/cli/main.ts',
  runtime: 'src/compute/runtime-node.ts',
};

/** Node starts sooner from few files. It scans a CommonJS import for its exports, which for Papa Parse's long source takes 35 ms. */
const fewChunks: Rolldown.OutputOptions = {
  chunkFileNames: '[name]-[hash].js',
  paths: { papaparse: 'papaparse/papaparse.min.js' },
};

/** A page's bundler can leave out, or load later, only whole files. */
const fileForEachModule: Rolldown.OutputOptions = {
  preserveModules: true,
  entryFileNames: ({ name }) => `${name.replace(/[/?]/g, '-')}.js`,
};

/** Resolves `#runtime` to the file named after the environment being built. */
const runtimeByEnvironment: Plugin = {
  name: 'runtime-by-environment',
  enforce: 'pre',
  resolveId(id) {
    if (id !== '#runtime') return null;
    return fileURLToPath(new URL(`src/compute/runtime-${this.environment.name}.ts`, import.meta.url));
  },
};

/** Shaders ship as text, which no minifier touches. */
const compactShaders: Plugin = {
  name: 'compact-shaders',
  enforce: 'pre',
  load(id) {
    if (!id.endsWith('.wgsl?raw')) return null;
    const code = readFileSync(id.slice(0, -'?raw'.length), 'utf8').replace(/^ +| *\/\/.*$/gm, '');
    return `export default ${JSON.stringify(code)};`;
  },
};

// Building as a server leaves dependencies, and `new URL('./worker.js', import.meta.url)`, to the user's runtime or
// bundler. That URL needs every chunk to lie beside the worker.
function library(outDir: string, input: Record<string, string>, layout: Rolldown.OutputOptions): EnvironmentOptions {
  // V8 folds a module's `const` into hot loops, which it cannot do with `var`.
  const output = { ...layout, topLevelVar: false };
  return {
    consumer: 'server',
    // Only Mol*'s readers are used, and the whole package is 88 MB.
    resolve: { noExternal: ['molstar'] },
    build: { outDir, emptyOutDir: false, target: 'es2023', rolldownOptions: { input, output } },
  };
}

export default defineConfig({
  logLevel: 'warn',
  plugins: [runtimeByEnvironment, compactShaders],
  environments: {
    node: library('dist', { ...portableEntries, ...nodeEntries }, fewChunks),
    browser: library('dist/browser', portableEntries, fileForEachModule),
  },
  builder: {
    async buildApp(builder) {
      // The type declarations are tsc's, and a build for a test or the demo must leave them.
      for (const name of existsSync('dist') ? readdirSync('dist') : []) {
        if (name !== 'types') rmSync(`dist/${name}`, { recursive: true });
      }
      await builder.build(builder.environments.node);
      await builder.build(builder.environments.browser);
    },
  },
});
