export { type FrechetMean, type FrechetOptions, frechetMean } from './frechet.ts';
export { completeLinkage, cutDendrogram, type Dendrogram, type Merge } from './linkage.ts';
export { type PermutationOptions, type PermutationTest, permutationTest } from './permutation.ts';
export { classicalScaling, type Scaling } from './scaling.ts';
