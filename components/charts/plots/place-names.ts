import type { Point, PointChart } from "@/lib/reports/report";

const HALF_CHARACTER = 3;
const HALF_LINE = 6;
const POINT_RADIUS = 4;

interface Box {
  x: number;
  y: number;
  halfWidth: number;
  halfHeight: number;
}

const overlap = (a: Box, b: Box): boolean =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

/** Puts each name beside its point where it hides nothing, in a frame of about this size. Without room, it is left out. */
export function placeNames(
  { points, x, y }: PointChart,
  width: number,
  height: number,
): { point: Point; dx: number; dy: number }[] {
  const scale = (values: number[], size: number): ((value: number) => number) => {
    const [lowest, highest] = [Math.min(...values), Math.max(...values)];
    return (value) => (size * (value - lowest)) / (highest - lowest || 1);
  };
  const toX = scale(x.domain ?? points.map((point) => point.x), width);
  const toY = scale(y.domain ?? points.map((point) => point.y), -height);
  const taken = points.map((point): Box => ({
    x: toX(point.x),
    y: toY(point.y),
    halfWidth: POINT_RADIUS,
    halfHeight: POINT_RADIUS,
  }));

  return points.flatMap((point, index) => {
    if (!point.isNamed) return [];
    const own = taken[index]!;
    const halfWidth = HALF_CHARACTER * point.name.length;
    const [beside, above] = [halfWidth + POINT_RADIUS + 1, HALF_LINE + POINT_RADIUS + 1];
    for (const [dx, dy] of [
      [-beside, 0],
      [beside, 0],
      [0, -above],
      [0, above],
    ] as const) {
      const box = { x: own.x + dx, y: own.y + dy, halfWidth, halfHeight: HALF_LINE };
      if (box.x < halfWidth || box.x + halfWidth > width + 24 || taken.some((other) => overlap(box, other)))
        continue;
      taken.push(box);
      return { point, dx, dy };
    }
    return [];
  });
}
