/** Bytes that the complex and its reduction take for each Delaunay cell, in the plane and in space. */
export const BYTES_PER_CELL = [130, 240];
