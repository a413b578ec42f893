// Places a graph's nodes, the same way each time. Lengths are in units of one edge.

const ROUNDS = 150;
const GAP = { x: 0.85, y: 0.7 };
const ASPECT = 1.3;
const ROOMY_DEGREE = 10; // With more edges than this around it, an edge is made longer.
const GOLDEN_TURN = Math.PI * (3 - Math.sqrt(5));

/** Gives a point for each of `count` nodes. An edge is a pair of positions. */
export function arrange(count, edges) {
  const distances = shortestPaths(count, edges);
  const points = distances.map((_, index) => ({
    x: Math.sqrt(index + 1) * Math.cos(index * GOLDEN_TURN),
    y: Math.sqrt(index + 1) * Math.sin(index * GOLDEN_TURN),
  }));
  relax(points, distances);
  const islands = distances
    .filter((row, index) => row.findIndex(Number.isFinite) === index)
    .map((row) => points.filter((_, other) => Number.isFinite(row[other])));
  islands.forEach(layFlat);
  pack(islands.sort((a, b) => b.length - a.length));
  // A screen is wider than it is high, and so is a label.
  const { width, height } = bounds(points);
  const stretch = Math.min(ASPECT, Math.max(1, (ASPECT * height) / width || 1));
  return points.map(({ x, y }) => ({ x: x * stretch, y }));
}

export function bounds(points) {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

function shortestPaths(count, edges) {
  const nodes = [...Array(count).keys()];
  const degrees = nodes.map((node) => edges.filter((edge) => edge.includes(node)).length);
  const paths = nodes.map((a) => nodes.map((b) => (a === b ? 0 : Infinity)));
  for (const [a, b] of edges) {
    if (a !== b) paths[a][b] = paths[b][a] = Math.max(1, Math.sqrt((degrees[a] + degrees[b]) / ROOMY_DEGREE));
  }
  for (const via of nodes) {
    for (const a of nodes) for (const b of nodes) paths[a][b] = Math.min(paths[a][b], paths[a][via] + paths[via][b]);
  }
  return paths;
}

/** Moves each connected pair towards the length of the path between them, by ever smaller steps. */
function relax(points, distances) {
  for (let round = 0; round < ROUNDS; round++) {
    const step = 30 * 0.0002 ** (round / ROUNDS);
    points.forEach((a, index) => {
      points.slice(0, index).forEach((b, other) => {
        const wanted = distances[index][other];
        if (!Number.isFinite(wanted)) return;
        const [x, y] = [a.x - b.x, a.y - b.y];
        const share = (Math.min(1, step / wanted ** 2) * (1 - wanted / (Math.hypot(x, y) || 1))) / 2;
        Object.assign(a, { x: a.x - x * share, y: a.y - y * share });
        Object.assign(b, { x: b.x + x * share, y: b.y + y * share });
      });
    });
  }
}

/** Turns an island so that its long axis is level. */
function layFlat(island) {
  const mean = (value) => island.reduce((sum, point) => sum + value(point), 0) / island.length;
  const covariance = (a, b) => mean((p) => p[a] * p[b]) - mean((p) => p[a]) * mean((p) => p[b]);
  const angle = Math.atan2(2 * covariance("x", "y"), covariance("x", "x") - covariance("y", "y")) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (const point of island)
    Object.assign(point, { x: point.x * cos + point.y * sin, y: point.y * cos - point.x * sin });
}

/** Sets the islands out in rows. */
function pack(islands) {
  const boxes = islands.map(bounds);
  const area = boxes.reduce((sum, box) => sum + (box.width + GAP.x) * (box.height + GAP.y), 0);
  const rowWidth = Math.max(Math.sqrt(area * ASPECT), ...boxes.map((box) => box.width));
  let [x, y, rowHeight] = [0, 0, 0];
  boxes.forEach(({ left, top, width, height }, index) => {
    if (x + width > rowWidth) [x, y, rowHeight] = [0, y + rowHeight + GAP.y, 0];
    for (const point of islands[index]) Object.assign(point, { x: point.x + x - left, y: point.y + y - top });
    [x, rowHeight] = [x + width + GAP.x, Math.max(rowHeight, height)];
  });
}
