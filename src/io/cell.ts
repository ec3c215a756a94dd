/**
 * Cell vectors from the lengths a, b, c and the angles α, β, γ in degrees, with a along x and b in the xy plane.
 * Text is what is wrong.
 */
export function cellFromParameters([a, b, c, ...angles]: readonly number[]): Float64Array | string {
  const [alpha, beta, gamma] = angles.map((degrees) => (degrees === 90 ? 0 : Math.cos((degrees * Math.PI) / 180)));
  const sine = Math.sqrt(1 - gamma * gamma);
  const y = (alpha - beta * gamma) / sine;
  const z = Math.sqrt(1 - beta * beta - y * y);
  if (!(Math.min(a, b, c, z) > 0))
    return `no cell has the lengths ${a}, ${b}, ${c} and the angles ${angles.join(', ')}`;
  return Float64Array.of(a, 0, 0, b * gamma, b * sine, 0, c * beta, c * y, c * z);
}
