// A series as a small filled shape.
export const sparklineWidth = 110;
const height = 20;

/** Each point is how far along it lies, from 0 to 1, and its value. */
export function sparkline(points: [along: number, value: number][], colour = "var(--faint)"): Element {
  const top = Math.max(1e-9, ...points.map(([, value]) => value));
  const corners = points.map(
    ([along, value]) => `${(along * sparklineWidth).toFixed(1)},${(height * (1 - value / top)).toFixed(1)}`,
  );
  const [picture, shape] = ["svg", "polygon"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  picture.setAttribute("viewBox", `0 0 ${sparklineWidth} ${height}`);
  shape.setAttribute("points", `0,${height} ${corners.join(" ")} ${sparklineWidth},${height}`);
  shape.setAttribute("fill", colour);
  picture.append(shape);
  return picture;
}
