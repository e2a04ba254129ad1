// A flame graph that hangs from its root.
import { box, element, note, refill } from "../dom";
import { countOf } from "../format";
import type { Stacks } from "../model/stacks";
import { set } from "../state";

const rowHeight = 20;
const mostRows = 200;
const mostFrames = 700;
const callersShown = 3;

export function showFlame(parent: HTMLElement, stacks: Stacks): void {
  const { tree, totals, cost, matches } = stacks;
  const focus = stacks.chosenStack ?? 0;
  const describe = (stack: number) => {
    const [name, module, source] = stacks.centre(tree.stackCentres[stack]);
    const figures = `${stacks.amount(totals[stack])}, ${stacks.share(totals[stack])} of all; ${stacks.share(cost.ofStacks[stack])} its own`;
    return [name, source || (module !== name && module), figures].filter(Boolean).join("  ·  ");
  };
  const status = note(describe(focus));

  const frames: HTMLElement[] = [];
  let rows = 0;
  const add = (stack: number, row: number, left: number, width: number, label?: string) => {
    const centre = tree.stackCentres[stack];
    const [name, , , colour] = stacks.centre(centre);
    const roomy = width * innerWidth > 36;
    // A frame that is no match shows how much of it leads to one, since the matches may be too thin to draw.
    const isDim = matches && !matches.isMatch[centre];
    const found = isDim && !matches.isInside[stack] ? matches.found[stack] / totals[stack] : 0;
    const frame = element(
      "button",
      {
        id: `frame-${stack}`,
        className: `${isDim || label ? "dim" : ""} ${stack === focus && stack > 0 ? "current" : ""}`,
        style: `top:${row * rowHeight}px;left:${100 * left}%;width:${100 * width}%;--colour:${colour};--found:${100 * found}%`,
        tabIndex: roomy ? 0 : -1,
        ariaLabel: label ?? name,
        onclick: () => set({ frame: stack ? String(stack) : "", centre: centre < 0 ? "" : String(centre) }),
      },
      roomy && (label ?? name),
    );
    frame.onmouseenter = frame.onfocus = () => (status.textContent = describe(stack));
    frames.push(frame);
    rows = Math.max(rows, row + 1);
  };

  // Most callers are folded into one row, so that the frame stays in sight however deep it is.
  const callers = stacks.callersOf(focus);
  const folded = callers.length > callersShown + 2 ? callers.splice(1, callers.length - callersShown - 1) : [];
  if (callers.length > 0) add(callers[0], 0, 0, 1);
  if (folded.length > 0) add(folded[folded.length - 1], rows, 0, 1, `… ${countOf(folded.length, "more caller")}`);
  for (const caller of callers.slice(1)) add(caller, rows, 0, 1);

  // Level by level, so that if there are too many to draw at once it is the deepest slivers that wait for a zoom.
  const pending = [{ stack: focus, row: rows, left: 0 }];
  for (const { stack, row, left } of pending) {
    add(stack, row, left, totals[stack] / totals[focus]);
    let next = left;
    for (const child of row < mostRows ? stacks.childrenOf(stack) : []) {
      const width = totals[child] / totals[focus];
      if (width < (pending.length < mostFrames ? 0.002 : 0.02)) break;
      pending.push({ stack: child, row: row + 1, left: next });
      next += width;
    }
  }
  refill(
    parent,
    status,
    box("flame-window", element("div", { className: "flame", style: `height:${rows * rowHeight}px` }, ...frames)),
  );
}
