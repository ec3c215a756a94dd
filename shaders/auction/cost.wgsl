// Costs are integers, in which the longest bar of the pair goes to the diagonal for TOP_COST. Integers make every bid
// progress, where float32 prices would stall on ties. No match is worth more than two trips to the diagonal, so costs stop
// just above that, and sums stay within i32.
//
// Bidding uses quick costs. The certificate uses bounds on the true costs, which allow for the worst rounding that the WGSL
// specification permits, counted in units of 2⁻²³: 1 for a sum or product, 4.5 for sqrt, 3 for log2 and 3 + 2|x| for exp2.

const MOST_COST = 2.01;
const ROUNDING = 1.0 / 8388608.0;
const POWER_ROUNDINGS = select(165.0 + 3.0 * ORDER, 3.0, ORDER == 1 || ORDER == 2);
const EDGE_ERROR = ROUNDING * (9.0 * ORDER + POWER_ROUNDINGS);
const DIAGONAL_ERROR = ROUNDING * (1.5 * ORDER + POWER_ROUNDINGS);

var<private> scale: f32;

fn lengths(dx: vec4f, dy: vec4f) -> vec4f {
  if GROUND == 2 { return sqrt(dx * dx + dy * dy + 1e-36); }
  if GROUND == 1 { return abs(dx) + abs(dy); }
  return max(abs(dx), abs(dy));
}

// The costs of these lengths, as shares of TOP_COST.
fn powers(length: vec4f) -> vec4f {
  let scaled = length * scale;
  if ORDER == 1 { return min(scaled, vec4f(MOST_COST)); }
  if ORDER == 2 { return min(scaled * scaled, vec4f(MOST_COST)); }
  let exponent = f32(ORDER) * log2(max(scaled, vec4f(1e-30)));
  return exp2(clamp(exponent, vec4f(-40.0), vec4f(log2(MOST_COST))));
}

fn power(length: f32) -> f32 {
  return powers(vec4f(length)).x;
}

fn quickCosts(dx: vec4f, dy: vec4f) -> vec4i {
  if ORDER == 2 && GROUND == 2 {
    return vec4i(min((dx * dx + dy * dy) * (scale * scale * TOP_COST), vec4f(MOST_COST * TOP_COST)));
  }
  return vec4i(powers(lengths(dx, dy)) * TOP_COST);
}

fn leastCosts(dx: vec4f, dy: vec4f) -> vec4i {
  let shortest = max(lengths(dx, dy) - (rowLayer.blur + columnLayer.blur), vec4f());
  return vec4i(powers(shortest) * (TOP_COST * (1.0 - EDGE_ERROR)));
}

fn mostCost(delta: vec2f) -> i32 {
  let longest = lengths(vec4f(delta.x), vec4f(delta.y)).x + (rowLayer.blur + columnLayer.blur);
  return i32(power(longest) * (TOP_COST * (1.0 + EDGE_ERROR))) + 2;
}

// Rounded down, so that a dual that does not pass it is feasible for the true cost too.
fn diagonalCost(bar: Bar) -> i32 {
  return i32(power(bar.height) * (TOP_COST * (1.0 - DIAGONAL_ERROR)));
}

fn mostDiagonalCost(bar: Bar) -> i32 {
  return i32(power(bar.height) * (TOP_COST * (1.0 + DIAGONAL_ERROR))) + 2;
}
