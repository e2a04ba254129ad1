// The stacks as branches of an outline: from the root down, or from where the cost is spent up to its callers.
import { element, link, type Child } from "../dom";
import type { Stacks } from "../model/stacks";
import { set } from "../state";
import type { Branch } from "./outline";

function labelOf(stacks: Stacks, id: string, centre: number, frame = ""): Child[] {
  const [name, module, source] = stacks.centre(centre);
  const text = element("code", {}, name);
  return [
    centre < 0 ? text : link(`pick-${id}`, () => set({ centre: String(centre), frame }), text),
    element("span", { className: "place" }, source || module),
  ];
}

/** The stack that the view is about: the costliest match, the chosen frame, or the chosen cost centre's costliest. */
function currentStack(stacks: Stacks): number | undefined {
  const { matches, chosenCentre, chosenStack, totals, cost } = stacks;
  const isWanted = (centre: number) => (matches ? matches.isMatch[centre] : centre === chosenCentre);
  if (chosenStack !== undefined) return chosenStack;
  return (matches ? undefined : stacks.costliest(isWanted, cost.ofStacks)) ?? stacks.costliest(isWanted, totals);
}

/** It starts open down to the current stack. A search leaves out the stacks that have no match. */
export function topDown(stacks: Stacks): Branch[] {
  const { matches, tree, totals, cost } = stacks;
  const current = currentStack(stacks);
  const path = new Set(current === undefined ? [] : stacks.callersOf(current));
  const branch = (stack: number): Branch => {
    const centre = tree.stackCentres[stack];
    const children = () => stacks.childrenOf(stack).filter((child) => !matches || matches.found[child] > 0);
    return {
      id: String(stack),
      figures: [stacks.share(totals[stack]), stacks.share(cost.ofStacks[stack])],
      label: labelOf(stacks, String(stack), centre, String(stack)),
      children: totals[stack] > cost.ofStacks[stack] ? () => children().map(branch) : undefined,
      startsOpen: path.has(stack),
      isCurrent: stack === current,
      isMatch: matches?.isMatch[centre],
    };
  };
  return [branch(0)];
}

export function bottomUp(stacks: Stacks): Branch[] {
  const { matches, tree, cost, parents, chosenCentre } = stacks;
  /** `spent` are the stacks where the cost arises, and `reached` says how far up each has been followed. */
  const branches = (parent: string, spent: number[], reached: number[]): Branch[] => {
    const totals = new Float64Array(tree.centres.length + 1);
    const goesOn = new Uint8Array(totals.length);
    for (let i = 0; i < spent.length; i++) {
      totals[tree.stackCentres[reached[i]] + 1] += cost.ofStacks[spent[i]];
      if (reached[i] > 0) goesOn[tree.stackCentres[reached[i]] + 1] = 1;
    }
    // A rounded report gives a cost centre's own cost more exactly than its stacks add up to.
    if (parent === "" && !matches)
      cost.own.forEach(
        (own, centre) => tree.centres[centre][5] && totals[centre + 1] > 0 && (totals[centre + 1] = own),
      );
    const centres = Array.from(totals, (_, i) => i - 1).filter((centre) => totals[centre + 1] > 0);
    centres.sort((a, b) => totals[b + 1] - totals[a + 1]);
    return centres.map((centre): Branch => {
      const id = `${parent}/${centre}`;
      let callers: Branch[] | undefined;
      const findCallers = () => {
        const going = (_: number, i: number) => reached[i] > 0 && tree.stackCentres[reached[i]] === centre;
        return branches(
          id,
          spent.filter(going),
          reached.filter(going).map((stack) => parents[stack]),
        );
      };
      return {
        id,
        figures: [stacks.share(totals[centre + 1])],
        get label() {
          return labelOf(stacks, id, centre);
        },
        children: goesOn[centre + 1] ? () => (callers ??= findCallers()) : undefined,
        startsOpen: parent === "" && centre === chosenCentre,
        isCurrent: parent === "" && centre === chosenCentre,
        isMatch: matches?.isMatch[centre],
      };
    });
  };
  const spent: number[] = [];
  for (let stack = 0; stack < parents.length; stack++)
    if (cost.ofStacks[stack] > 0 && (!matches || matches.isInside[stack])) spent.push(stack);
  return branches("", spent, spent);
}
