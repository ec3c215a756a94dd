// A chain of STEPS steps in which each needs the last. A GPU fills the waits with other invocations, and a CPU that poses
// as one cannot.

@group(0) @binding(0) var<storage, read_write> results: array<f32>;

fn twice(x: f32) -> f32 {
  return fract(fract(x * 3.7 + 0.1) * 5.3 + 0.2);
}

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var x = f32(id.x) * 0.001;
  for (var i = 0; i < STEPS / 8; i++) { x = twice(twice(twice(twice(x)))); }
  results[id.x] = x;
}
