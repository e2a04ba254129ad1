// A flame graph that hangs from its root, and the same stacks as a tree.
import type { Flame } from "../data";
import { box, element, note, refill, searchFor } from "../dom";
import { bytes, percent, seconds } from "../format";
import { get, set } from "../state";

interface Frame {
  index: number;
  name: string;
  place: string;
  colour: string;
  total: number;
  own: number;
  parent?: Frame;
  children: Frame[];
}

const rowHeight = 20;

function framesOf(flame: Flame): Frame[] {
  const path: Frame[] = [];
  return flame.frames.map(([id, depth, total, own], index) => {
    const [name, place, colour] = flame.names[id];
    const frame: Frame = { index, name, place, colour, total, own, parent: path[depth - 1], children: [] };
    frame.parent?.children.push(frame);
    path[depth] = frame;
    return frame;
  });
}

const amountOf = (flame: Flame, cost: number): string => (flame.unit === "bytes" ? bytes : seconds)(cost * flame.scale);
const shareOf = (flame: Flame, cost: number): string => percent((100 * cost) / flame.frames[0][2]);

export function showFlame(parent: HTMLElement, flame: Flame): void {
  const frames = framesOf(flame);
  const focus = frames[Number(get("frame"))] ?? frames[0];
  const matches = searchFor("find");
  const found = (frame: Frame) => matches(frame.name, frame.place);
  const describe = (frame: Frame) =>
    `${frame.name}  ${frame.place}  ·  ${amountOf(flame, frame.total)}, ${shareOf(flame, frame.total)} of all; ${shareOf(flame, frame.own)} its own`;
  const status = note(describe(focus));

  const boxes: HTMLElement[] = [];
  let rows = 0;
  const add = (frame: Frame, row: number, left: number, width: number) => {
    const roomy = width * innerWidth > 36;
    const button = element(
      "button",
      {
        id: `frame-${frame.index}`,
        className: found(frame) ? "" : "dim",
        style: `top:${row * rowHeight}px;left:${100 * left}%;width:${100 * width}%;background-color:${frame.colour}`,
        tabIndex: roomy ? 0 : -1,
        ariaLabel: frame.name,
        onclick: () => set({ frame: frame.index ? String(frame.index) : "" }),
      },
      roomy && frame.name,
    );
    button.onmouseenter = button.onfocus = () => (status.textContent = describe(frame));
    boxes.push(button);
    rows = Math.max(rows, row + 1);
  };
  const ancestors: Frame[] = [];
  for (let frame = focus.parent; frame; frame = frame.parent) ancestors.unshift(frame);
  ancestors.forEach((frame, row) => add(frame, row, 0, 1));

  // Level by level, so that if there are too many to draw at once it is the deepest slivers that wait for a zoom.
  const pending = [{ frame: focus, row: ancestors.length, left: 0 }];
  for (const { frame, row, left } of pending) {
    add(frame, row, left, frame.total / focus.total);
    let next = left;
    for (const child of frame.children) {
      if (child.total / focus.total >= (pending.length < 800 ? 0.002 : 0.02))
        pending.push({ frame: child, row: row + 1, left: next });
      next += child.total / focus.total;
    }
  }

  const costFound = (frame: Frame): number =>
    found(frame) ? frame.total : frame.children.reduce((sum, child) => sum + costFound(child), 0);
  refill(
    parent,
    status,
    box("flame-window", element("div", { className: "flame", style: `height:${rows * rowHeight}px` }, ...boxes)),
    note(
      get("find") && `Stacks with a match hold ${shareOf(flame, costFound(frames[0]))}. `,
      "Click a frame to zoom in, and one above it to zoom out.",
      flame.pruned && " Branches too small or too deep to keep are summed as “(n more)”.",
    ),
  );
}

/** The hottest path starts open. Other branches are built when they are opened. */
export function showTree(parent: HTMLElement, flame: Flame): void {
  const line = (name: string, place: string, total: string, own: string) => [
    element("code", {}, name),
    element("span", { className: "place" }, place),
    element("b", {}, total),
    element("span", { className: "own" }, own),
  ];
  const branch = (frame: Frame, depth: number, hot: boolean): HTMLElement => {
    const cells = line(frame.name, frame.place, shareOf(flame, frame.total), shareOf(flame, frame.own));
    const style = `--depth:${Math.min(depth, 30)}`;
    if (frame.children.length === 0) return element("div", { className: "line leaf", style }, ...cells);
    const details = element("details", { open: hot }, element("summary", { className: "line", style }, ...cells));
    const fill = () => {
      if (details.open && details.children.length === 1)
        details.append(
          ...frame.children.map((child, i) =>
            branch(child, depth + 1, hot && i === 0 && child.total > frame.own && depth < 12),
          ),
        );
    };
    details.ontoggle = fill;
    fill();
    return details;
  };
  refill(
    parent,
    box("line heading", ...line("", "", "Total", "Own")),
    box("tree", branch(framesOf(flame)[0], 0, true)),
  );
}
