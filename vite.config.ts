import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { fileURLToPath } from 'node:url';
import { defineConfig, type EnvironmentOptions, type Plugin, type Rolldown } from 'vite';
import manifest from './package.json' with { type: 'json' };

const portableEntries = { index: 'src/index.ts', report: 'src/report/index.ts', worker: 'src/worker.ts' };
const nodeEntries = {
  node: 'src/node.ts',
  batch: 'src/batch/index.ts',
  cli: 'src/cli/main.ts',
  runtime: 'src/compute/runtime-node.ts',
};

/**
 * Node takes about 1 ms to load a file, and 3 ms to compile 100 kB. So the code is cut into a few chunks that are used
 * whole. Each has the modules that match, and what they import that no earlier chunk has. The rest is split as usual.
 */
const CHUNKS: Record<string, RegExp> = {
  core: /src\/(core\/(?!stored)|diagram\/|compute\/(context|job|task)|distance\/settings)|d3-random/,
  samples: /src\/(persistence\/(options|validate|diagrams)|pipeline\/diagrams)\.ts/,
  persistence:
    /src\/persistence\/(tasks|batch|channels|screening|orbits|subsample|reduction\/(classes|components|pairs))\.ts/,
  files: /src\/io\/(index|describe|node\/|kinds\/|targets\/|table\/|formats\/diagram-)|write-file-atomic/,
  commands: /src\/cli\/(program|session|diagrams|devices)\.ts/,
  distance: /src\/(distance\/(tasks|matrix|nearest|pair)|compute\/pair-stats)\.ts/,
  distances: /src\/cli\/distances\.ts/,
  kernel: /src\/kernel\/(tasks|gram|own-options|kernels\/numerics)\.ts/,
  schema: /src\/(core\/stored|kernel\/schema)\.ts/,
  learn: /src\/(learn|explore)\//,
  pipeline: /src\/(pipeline\/|option-groups|io\/(predictions|explanation))/,
  batches: /src\/batch\/(write|read|stored-gram|estimate)\.ts/,
};

const fewChunks: Rolldown.OutputOptions = {
  chunkFileNames: '[name]-[hash].js',
  codeSplitting: { groups: Object.entries(CHUNKS).map(([name, test]) => ({ name, test })) },
  comments: false,
  // V8 reads ASCII as one byte a character.
  charset: 'ascii',
};

/** `import` makes a module of one of Node's own by calling all its getters, which for `node:process` takes 4 ms. */
const builtinsWithoutImport: Plugin = {
  name: 'builtins-without-import',
  applyToEnvironment: ({ name }) => name === 'node',
  renderChunk: (code) =>
    code.replace(/^import ([\w$]+|\{.*\}) from "(.*)";$/gm, (line, names, id) =>
      isBuiltin(id) ? `const ${names.replaceAll(' as ', ': ')} = globalThis.process.getBuiltinModule("${id}");` : line,
    ),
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

/** Mol*'s CIF parser logs a token before it reports the same fault, on the standard output that our results use. */
const quietCifParser: Plugin = {
  name: 'quiet-cif-parser',
  transform: (code, id) =>
    id.endsWith('/reader/cif/text/parser.js') ? code.replace(/^ *console\.log\(.*\);$/gm, '') : null,
};

// Building as a server leaves `new URL('./worker.js', import.meta.url)` to the user's runtime or bundler. That URL needs
// every chunk to lie beside the worker.
function library(
  outDir: string,
  input: Record<string, string>,
  layout: Rolldown.OutputOptions,
  resolve: EnvironmentOptions['resolve'],
): EnvironmentOptions {
  // V8 folds a module's `const` into hot loops, which it cannot do with `var`.
  const output = { ...layout, topLevelVar: false };
  // An import that a page makes on demand may share a chunk in Node.
  const checks = { ineffectiveDynamicImport: false };
  const license = { fileName: 'licenses.md' };
  return {
    consumer: 'server',
    resolve,
    build: { outDir, emptyOutDir: false, target: 'es2023', license, rolldownOptions: { input, output, checks } },
  };
}

export default defineConfig({
  logLevel: 'warn',
  plugins: [runtimeByEnvironment, compactShaders, quietCifParser, builtinsWithoutImport],
  environments: {
    // Node would find, read and compile each file of each package. Only those that the user installs are left out.
    node: library('dist', { ...portableEntries, ...nodeEntries }, fewChunks, {
      noExternal: true,
      external: Object.keys({ ...manifest.optionalDependencies, ...manifest.peerDependencies }),
    }),
    // Only Mol*'s readers are used, and the whole package is 88 MB.
    browser: library('dist/browser', portableEntries, fileForEachModule, { noExternal: ['molstar'] }),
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
