// The ε-scaling auction (Bertsekas, 1988), one bidder at a time.
//
// Each bar has a dual, at most its cost of going to the diagonal. A bidder takes the bar of least reduced cost, and lowers
// that bar's dual until its second choice is ε better. The bar's last owner bids next. A phase lets the rows bid, and then
// the columns that are left unmatched below their diagonal cost (Bertsekas and Castañon, 1992). It ends within ε a row
// of the optimum.

const LEAST_EPSILON = 2;
const MOST_EPSILON = TOP_COST / 8;
const EPSILON_DIVISOR = 12.0;
// Few rows use all of their ε, so a gap is tried for with this many times an equal share of it.
const GENEROSITY = 2.0;
// Past this, the pair is left to the host.
const MOST_BIDS_A_BAR = 150;
// A bar sleeps through the phases in which its way to the diagonal costs less than this share of ε.
const WAKING_SHARE = 0.2;
const RECRUITED_BLOCKS = 4;

fn bid(side: i32, bar: i32) {
  let other = 1 - side;
  let bidder = barAt(side, bar);
  let diagonal = diagonalCost(bidder);
  let wanted = scan(Search(other, bidder.point, false, false), diagonal - progress.epsilon);
  progress.bidder = NONE;
  progress.bids++;
  if side == ROWS {
    let mate = mateOf(side, bar);
    if mate >= 0 {
      // A match from the last phase stands if it is within the new ε.
      if dualOf(side, bar) <= choice.best + progress.epsilon { return; }
      setMate(other, mate, FREE);
    }
  }
  let dual = choice.second + progress.epsilon;
  setDual(side, bar, dual);
  setMate(side, bar, wanted);
  if wanted == NONE { return; }
  setDual(other, wanted, dualOf(other, wanted) - (dual - choice.best));
  let loser = mateOf(other, wanted);
  setMate(other, wanted, bar);
  if loser < 0 { return; }
  let evicted = barAt(side, loser);
  let bidsAgain = dualOf(side, loser) < diagonalCost(evicted);
  setMate(side, loser, select(DIAGONAL, FREE, bidsAgain));
  // The cursor will find some by itself.
  var isAhead = loser >= progress.cursor;
  if side == ROWS { isAhead = evicted.rank >= progress.cursor && evicted.rank < progress.awake[ROWS]; }
  if bidsAgain && !isAhead { progress.bidder = loser; }
}

// Every row that is awake bids in each phase, longest first, but only the free columns. It may find none among the few blocks that it looks at.
fn recruit(side: i32) {
  if side == ROWS {
    progress.bidder = barOfRank(ROWS, progress.cursor);
    progress.cursor++;
    return;
  }
  for (var i = 0; i < RECRUITED_BLOCKS; i++) {
    if progress.bidder != NONE || !hasBidders(side) { break; }
    let free = bitsOf(load(mateSlot(side, progress.cursor >> 2u)) == vec4i(FREE)) >> u32(progress.cursor & 3);
    if free != 0u { progress.bidder = progress.cursor + i32(firstTrailingBit(free)); }
    progress.cursor = select(progress.bidder, progress.cursor | 3, free == 0u) + 1;
  }
}

fn hasBidders(side: i32) -> bool {
  return progress.bidder != NONE || progress.cursor < select(progress.awake[side], columnLayer.size, LEAVES && side == COLUMNS);
}

fn letBid(side: i32, turns: i32) {
  if LEAVES && progress.cursor == 0 { findGreatestDuals(1 - side); }
  let bidsBefore = progress.bids;
  for (var turn = 0; turn < LOOP_STEPS; turn++) {
    if turn >= turns || !hasBidders(side) { break; }
    if progress.bidder == NONE { recruit(side); }
    if progress.bidder != NONE { bid(side, progress.bidder); }
  }
  if hasBidders(side) {
    let bars = rowLayer.size + columnLayer.size;
    // A first phase that drags on began with too small an ε.
    let dragsOn = progress.phaseStart == 0 && progress.bids / bars > max(bidsBefore / bars, 1);
    if dragsOn { progress.epsilon = min(4 * progress.epsilon, MOST_EPSILON); }
    if progress.bids > MOST_BIDS_A_BAR * bars { enter(FINISHED); }
  } else if side == ROWS {
    enter(COLUMNS_BID);
  } else {
    endPhase();
  }
}

// At the end of a phase the duals sum to the matching's cost.
fn sumOfDuals() -> f32 {
  var sums = vec4f();
  for (var slot = dualSlot(ROWS, 0); slot < mateSlot(ROWS, 0); slot++) { sums += vec4f(load(slot)); }
  return sums.x + sums.y + sums.z + sums.w;
}

fn endPhase() {
  var enough = f32(LEAST_EPSILON);
  if GAP_SHARE > 0 { enough = max(enough, GENEROSITY * GAP_SHARE * sumOfDuals() / f32(rowLayer.size)); }
  let epsilon = f32(progress.epsilon);
  if epsilon <= enough {
    enter(MEASURING);
    return;
  }
  // The cost will still fall a little, so aim below what is enough for it now, in equal steps. They are longer after a
  // phase in which hardly a bar bid twice.
  let isCalm = 8 * (progress.bids - progress.phaseStart) < 9 * progress.awake[ROWS];
  let remaining = log2(epsilon / (0.8 * enough));
  let steps = ceil(remaining / (log2(EPSILON_DIVISOR) * select(1.0, 2.0, isCalm)));
  beginPhase(i32(epsilon * exp2(-remaining / steps)));
}

fn wake(side: i32) -> i32 {
  let size = layerOf(side).size;
  if progress.epsilon == LEAST_EPSILON { return size; }
  var awake = max(4, progress.awake[side]);
  while awake < size && power(ranked(side, awake).height) * TOP_COST > WAKING_SHARE * f32(progress.epsilon) { awake += 4; }
  return min(awake, size);
}

fn beginPhase(epsilon: i32) {
  progress.epsilon = max(epsilon, LEAST_EPSILON);
  progress.phaseStart = progress.bids;
  progress.awake = vec2i(wake(ROWS), wake(COLUMNS));
  enter(ROWS_BID);
}
