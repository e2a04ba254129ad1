// A call tree under one of its costs. A stack is its index in pre-order.
import type { Centre, Cost, Report, Tree } from "../data";
import { searchFor } from "../dom";
import { bytes, percent, seconds } from "../format";
import { get } from "../state";

const unlisted: Centre = ["(smaller stacks)", "", "", "#e4e4e4", 0, false];

export interface Matches {
  /** By cost centre. */
  isMatch: boolean[];
  /** By stack: how much of its cost lies in or under a match, and whether it lies under one itself. */
  found: Float64Array;
  isInside: Uint8Array;
}

export class Stacks {
  readonly parents: Int32Array;
  readonly totals: Float64Array;
  private readonly ends: Int32Array;
  private searched?: [string, Matches];

  constructor(
    readonly tree: Tree,
    readonly cost: Cost,
  ) {
    const { length } = tree.depthSteps;
    const [parents, ends, totals] = [new Int32Array(length), new Int32Array(length), new Float64Array(cost.ofStacks)];
    const path: number[] = [];
    for (let stack = 0, depth = 0; stack < length; stack++) {
      depth += tree.depthSteps[stack];
      parents[stack] = depth > 0 ? path[depth - 1] : -1;
      path[depth] = stack;
    }
    for (let stack = length - 1; stack >= 0; stack--) {
      ends[stack] ||= stack + 1;
      if (stack === 0) break;
      ends[parents[stack]] ||= ends[stack];
      totals[parents[stack]] += totals[stack];
    }
    [this.parents, this.ends, this.totals] = [parents, ends, totals];
  }

  centre = (row: number): Centre => this.tree.centres[row] ?? unlisted;
  share = (amount: number): string => percent((100 * amount) / this.cost.total);
  amount = (amount: number): string => (this.cost.unit === "bytes" ? bytes : seconds)(amount * this.cost.scale);

  /** Those with any cost, costliest first. */
  childrenOf(stack: number): number[] {
    const children: number[] = [];
    for (let child = stack + 1; child < this.ends[stack]; child = this.ends[child])
      if (this.totals[child] > 0) children.push(child);
    return children.sort((a, b) => this.totals[b] - this.totals[a]);
  }

  /** From the root, and without the stack itself. */
  callersOf(stack: number): number[] {
    const callers: number[] = [];
    for (let caller = this.parents[stack]; caller >= 0; caller = this.parents[caller]) callers.push(caller);
    return callers.reverse();
  }

  /** The stack of the view's `frame`, if it has any of this cost. */
  get chosenStack(): number | undefined {
    return get("frame") !== "" && this.totals[Number(get("frame"))] > 0 ? Number(get("frame")) : undefined;
  }

  /** The cost centre of the view, or else the costliest. */
  get chosenCentre(): number {
    const { own } = this.cost;
    if (get("centre") !== "" && Number(get("centre")) in own) return Number(get("centre"));
    return own.reduce((best, amount, row) => (amount > own[best] && this.centre(row)[5] ? row : best), 0);
  }

  /** The stack with the most of `amounts` among those that end in one of the cost centres that are wanted. */
  costliest(isWanted: (centre: number) => boolean, amounts: ArrayLike<number>): number | undefined {
    const { stackCentres } = this.tree;
    let best: number | undefined;
    for (let stack = 0, most = 0; stack < amounts.length; stack++)
      if (amounts[stack] > most && isWanted(stackCentres[stack])) most = amounts[(best = stack)];
    return best;
  }

  /** Of the search, if there is one. */
  get matches(): Matches | undefined {
    if (get("find") === "") return undefined;
    if (this.searched?.[0] === get("find")) return this.searched[1];
    const { parents, totals } = this;
    const { centres, stackCentres } = this.tree;
    const matches = searchFor("find");
    const isMatch = centres.map(([name, module, source]) => matches(`${module}.${name}`, source));
    const [found, isInside] = [new Float64Array(totals.length), new Uint8Array(totals.length)];
    for (let stack = 0; stack < totals.length; stack++) {
      const centre = stackCentres[stack];
      if ((centre >= 0 && isMatch[centre]) || (stack > 0 && isInside[parents[stack]])) isInside[stack] = 1;
    }
    for (let stack = totals.length - 1; stack >= 0; stack--) {
      if (isInside[stack]) found[stack] = totals[stack];
      if (stack > 0) found[parents[stack]] += found[stack];
    }
    this.searched = [get("find"), { isMatch, found, isInside }];
    return this.searched[1];
  }
}

const known = new Map<Cost, Stacks>();

/** Under the cost that the view has chosen. */
export function stacksOf({ trees }: Report): Stacks {
  const tree = trees.find(({ costs }) => costs.some(({ key }) => key === get("cost"))) ?? trees[0];
  const cost = tree.costs.find(({ key }) => key === get("cost")) ?? tree.costs[0];
  const stacks = known.get(cost) ?? new Stacks(tree, cost);
  known.set(cost, stacks);
  return stacks;
}
