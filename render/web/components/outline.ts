// A tree whose branches open and close. Its figures stand on the left, so that it can be indented to any depth.
import { box, element, link, refill, type Child } from "../dom";
import { count } from "../format";

export interface Branch {
  id: string;
  figures: string[];
  label: Child[];
  /** Made only when it is opened. A leaf has none. */
  children?: () => Branch[];
  startsOpen?: boolean;
  /** What the view is about, which is scrolled to. */
  isCurrent?: boolean;
  isMatch?: boolean;
}

const firstChildren = 30;
const deepestOpen = 400;

export class Outline {
  readonly root = box("outline");
  private readonly opened = new Map<string, boolean>();
  private readonly lengths = new Map<string, number>();

  /** Forgets what the user has opened and closed. */
  reset(): void {
    this.opened.clear();
    this.lengths.clear();
  }

  show(headings: string[], roots: Branch[], follows = true): void {
    const again = () => this.show(headings, roots, false);
    const figures = (texts: string[]) => box("amounts", ...texts.map((text) => element("span", {}, text)));
    const lines = [box("line heading", figures(headings))];
    const line = (depth: number, className: string, texts: string[], ...content: Child[]) =>
      lines.push(
        element(
          "div",
          { className: `line ${className}`, style: `--depth:${depth}` },
          figures(texts),
          box("what", ...content),
        ),
      );

    const add = (parent: string, branches: Branch[], depth: number) => {
      const last = branches.reduce((found, branch, i) => (branch.startsOpen || branch.isCurrent ? i : found), 0);
      const length = this.lengths.get(parent) ?? Math.max(firstChildren, last + 1);
      for (const branch of branches.slice(0, length)) {
        // Where there is only one way on, opening it would be the next click.
        const isOpen =
          this.opened.get(branch.id) ?? (depth < deepestOpen && (branch.startsOpen || branches.length === 1));
        const toggle = element("button", {
          id: `open-${branch.id}`,
          className: "toggle",
          ariaLabel: "What lies below",
          ariaExpanded: String(isOpen),
          onclick: () => (this.opened.set(branch.id, !isOpen), again()),
        });
        const className = `${branch.isCurrent ? "current" : ""} ${branch.isMatch ? "match" : ""}`;
        line(depth, className, branch.figures, branch.children ? toggle : box("toggle"), ...branch.label);
        if (isOpen && branch.children) add(branch.id, branch.children(), depth + 1);
      }
      if (branches.length <= length) return;
      const more = link(
        `more-${parent}`,
        () => (this.lengths.set(parent, length + 100), again()),
        `${count(branches.length - length)} more`,
      );
      line(
        depth,
        "rest",
        headings.map(() => ""),
        box("toggle"),
        more,
      );
    };
    add("", roots, 0);
    const { scrollTop, scrollLeft } = this.root;
    refill(this.root, box("lines", ...lines));
    this.root.scrollTo(scrollLeft, scrollTop);
    if (follows) requestAnimationFrame(() => this.scrollToCurrent());
  }

  private scrollToCurrent(): void {
    const start = this.root.querySelector(".current .toggle")?.getBoundingClientRect();
    const left = this.root.querySelector(".amounts")?.getBoundingClientRect().right ?? 0;
    const { top, bottom, right, height } = this.root.getBoundingClientRect();
    if (!start) return;
    if (start.top < top + 30 || start.bottom > bottom) this.root.scrollTop += start.top - top - 0.6 * height;
    if (start.left < left || start.left > right - 0.45 * (right - left))
      this.root.scrollLeft += start.left - left - 0.25 * (right - left);
  }
}
