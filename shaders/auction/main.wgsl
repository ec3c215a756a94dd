// Matches the bars of two diagrams by auction, one pair an invocation. The files of this folder are joined into one shader.
//
// The lanes of a workgroup share a column diagram and take row diagrams of like size, so they scan in step. They share no
// writable memory, so there is no barrier and no race. Drivers end long-running shaders, so a dispatch gives each stage a
// fixed number of turns, and the next dispatch resumes from the saved progress.
//
// src/distance/auction/auction.ts declares the constants that no file here does. LEAVES says whether scans skip far leaves.

struct Counts {
  finished: atomic<u32>,
  bids: atomic<u32>,
  working: atomic<u32>,
  lists: array<atomic<u32>, LIST_CLASSES>,
}

@group(0) @binding(5) var<storage, read_write> counts: Counts;

// Mesa 22 silently ends all loops after 65,535 iterations, counted together for the lanes that run in step.
const LOOP_STEPS = 60000;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) invocation: u32) {
  group = groups[workgroup.x];
  lane = invocation;
  if lane >= group.lanes { return; }
  loadPair();
  if progress.stage == FINISHED { return; }

  // The most loop steps of a turn, and what the passes that are linear in the bars leave for turns.
  let widest = max(places[ROWS], places[COLUMNS]);
  let turnSteps = 12 + select(widest / 4, widest / 2, LEAVES);
  let spare = LOOP_STEPS - 7 * widest;
  let certifyTurns = min(2 * group.widest, spare / 4 / turnSteps);
  let bidTurns = spare / turnSteps - certifyTurns;
  let columnTurns = min(widest, bidTurns / 4);
  var rounds = max(1, bidTurns / (3 * columnTurns + 2 * widest / turnSteps + 1));

  if progress.stage == NEW {
    start();
    // For a large pair, that is a dispatch's worth of loop steps.
    if LEAVES { rounds = 0; }
  }
  let bidsBefore = progress.bids;
  for (var round = 0; round < rounds && progress.stage <= COLUMNS_BID; round++) {
    if progress.stage == ROWS_BID { letBid(ROWS, 2 * columnTurns); }
    if progress.stage == COLUMNS_BID { letBid(COLUMNS, columnTurns); }
  }
  certify(certifyTurns);

  saveProgress();
  atomicAdd(&counts.bids, u32(progress.bids - bidsBefore));
  if progress.stage == FINISHED { atomicAdd(&counts.finished, 1u); } else { atomicAdd(&counts.working, 1u); }
}
