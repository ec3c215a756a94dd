#!/usr/bin/env node
import { cacheCompiledCode } from './compile-cache.ts';

// Only code that is loaded afterwards is cached.
cacheCompiledCode();
import('./program.ts').then(({ runProgram }) => runProgram());
