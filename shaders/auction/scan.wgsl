// Finds a bar's two best partners: those of least reduced cost, which is the cost less the partner's dual.
//
// Small diagrams are scanned whole. Larger ones are in leaves of neighbouring bars, and a scan skips each leaf whose box
// is too far away for its greatest dual to make up the distance.

struct Search {
  side: i32, // of the partners
  point: vec2f,
  careful: bool, // use lower bounds on the costs
  listing: bool, // list every partner below the limit, and choose none
}

struct Choice {
  best: i32,
  second: i32, // until the scan ends, among the other blocks only
  block: i32,
  values: vec4i, // of that block
}

// Hot loops have a constant bound and break early, which spares them the counter that Tint adds to any that might not end.
const MOST_BLOCKS = 1024;

var<private> choice: Choice;

fn least(values: vec4i) -> i32 {
  return min(min(values.x, values.y), min(values.z, values.w));
}

fn costs(search: Search, dx: vec4f, dy: vec4f) -> vec4i {
  if search.careful { return leastCosts(dx, dy); }
  return quickCosts(dx, dy);
}

fn scanBlock(search: Search, block: i32) {
  let dx = coordinates(search.side, block, 0) - search.point.x;
  let dy = coordinates(search.side, block, 1) - search.point.y;
  let cost = costs(search, dx, dy);
  let values = cost - load(dualSlot(search.side, block));
  let value = least(values);
  if search.listing {
    if value < choice.second { listEdges(block, cost, values < vec4i(choice.second)); }
    return;
  }
  let wins = value < choice.best;
  choice.second = min(choice.second, max(choice.best, value));
  choice.best = min(choice.best, value);
  choice.block = select(choice.block, block, wins);
  choice.values = select(choice.values, values, wins);
}

// Lower bounds on the reduced costs in four leaves.
fn leafBounds(search: Search, leaves: i32) -> vec4i {
  let side = search.side;
  let dx = max(max(boxCell(side, leaves, 0) - search.point.x, search.point.x - boxCell(side, leaves, 1)), vec4f());
  let dy = max(max(boxCell(side, leaves, 2) - search.point.y, search.point.y - boxCell(side, leaves, 3)), vec4f());
  return costs(search, dx, dy) - load(leafSlot(side, leaves));
}

fn bitsOf(flags: vec4<bool>) -> u32 {
  let bits = select(vec4u(), vec4u(1u, 2u, 4u, 8u), flags);
  return bits.x | bits.y | bits.z | bits.w;
}

fn scanLeaves(search: Search) {
  let fours = roundUp(layerOf(search.side).size, 4 * LEAF) / (4 * LEAF);
  // The most promising leaf goes first, so that its bars rule out the most others.
  var nearest = NONE;
  var nearestBound = choice.second;
  for (var leaves = 0; leaves < MOST_BLOCKS; leaves++) {
    if leaves >= fours { break; }
    let bounds = leafBounds(search, leaves);
    let bound = least(bounds);
    nearest = select(nearest, 4 * leaves + i32(firstTrailingBit(bitsOf(bounds == vec4i(bound)))), bound < nearestBound);
    nearestBound = min(nearestBound, bound);
  }
  if nearest == NONE { return; }
  scanLeaf(search, nearest);
  // Lanes first note which of 32 leaves they need, and then scan them together.
  for (var first = 0; first < fours; first += 8) {
    var needed = 0u;
    for (var i = 0; i < 8; i++) {
      if first + i >= fours { break; }
      needed |= bitsOf(leafBounds(search, first + i) < vec4i(choice.second)) << u32(4 * i);
    }
    if (nearest >> 5u) == (first >> 3u) { needed &= ~(1u << u32(nearest & 31)); }
    for (var i = 0; i < MOST_BLOCKS; i++) {
      if needed == 0u { break; }
      scanLeaf(search, 4 * first + i32(firstTrailingBit(needed)));
      needed &= needed - 1u;
    }
  }
}

fn scanLeaf(search: Search, leaf: i32) {
  for (var block = 0; block < LEAF / 4; block++) { scanBlock(search, 4 * leaf + block); }
}

// Sets `choice.best` and `choice.second`, neither above `limit`. Returns the best partner, or NONE if none is below it.
fn scan(search: Search, limit: i32) -> i32 {
  choice = Choice(limit, limit, NONE, vec4i(limit));
  if LEAVES {
    scanLeaves(search);
  } else {
    let bars = select(progress.awake[search.side], columnLayer.size, search.careful);
    for (var block = 0; block < MOST_BLOCKS; block++) {
      if 4 * block >= bars { break; }
      scanBlock(search, block);
    }
  }
  let part = i32(firstTrailingBit(bitsOf(choice.values == vec4i(choice.best))));
  choice.second = min(choice.second, least(select(choice.values, vec4i(limit), vec4i(part) == vec4i(0, 1, 2, 3))));
  return select(4 * choice.block + part, NONE, choice.block == NONE);
}

// A side's duals only fall while the other side bids, so these stay upper bounds for a whole stage.
fn findGreatestDuals(side: i32) {
  for (var leaf = 0; leaf < places[side] / LEAF; leaf++) {
    let slot = dualSlot(side, 4 * leaf);
    let greatest = max(max(load(slot), load(slot + 1)), max(load(slot + 2), load(slot + 3)));
    storePart(leafSlot(side, leaf >> 2u), leaf, -least(-greatest));
  }
}
