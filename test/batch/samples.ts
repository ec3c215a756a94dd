import { randomLcg } from 'd3-random';

/** The images behind the fixtures whose names start with `images`. */
export function seededImages() {
  const random = randomLcg(1);
  const line = () => Array.from({ length: 12 }, () => Math.floor(100 * random()));
  return Array.from({ length: 12 }, () => Array.from({ length: 12 }, line));
}

/** Two samples and their options, for each fixture of this name. They are large enough for ties, tiles and bulk steps. */
export function pairsByFiltration() {
  const random = randomLcg(2);
  const grid = ([length, ...rest]) =>
    Array.from({ length }, () => (rest.length ? grid(rest) : Math.floor(200 * random())));
  return {
    plane: [grid([2, 1500, 2]), { dimensions: [0, 1] }],
    space: [grid([2, 500, 3]), { dimensions: [0, 1, 2] }],
    rips: [grid([2, 80, 3]), { filtration: 'rips', dimensions: [0, 1, 2] }],
    image: [grid([2, 140, 140]), { filtration: 'cubical', dimensions: [0, 1] }],
    volume: [grid([2, 10, 10, 10]), { filtration: 'cubical', dimensions: [0, 1, 2] }],
  };
}
