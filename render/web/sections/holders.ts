// What keeps memory alive, as a tree of the holders' paths.
import { Outline, type Branch } from "../components/outline";
import type { Amounts, HeapPart, Holder, Holders, Report } from "../data";
import { box, choice, element, excerptOf, note, refill, richText, section, type Child } from "../dom";
import { byteChange, bytes, count, countOf } from "../format";
import { get, watch } from "../state";

function branchesOf({ holders, byGrowth }: Holders): Branch[] {
  const figures = ({ retained, growth }: Amounts) =>
    byGrowth ? [byteChange(growth), bytes(retained)] : [bytes(retained)];
  const label = ({ words, source }: HeapPart): Child[] => [
    element("span", {}, ...richText(words)),
    element("span", { className: "place" }, source),
  ];
  const contentsOf = (id: string, holder: Holder): Branch[] =>
    holder.contents.map((content, i) => ({
      id: `${id}.${i}`,
      figures: figures(content),
      label: [
        content.count > 0 && element("span", { className: "place" }, `${count(content.count)} ×`),
        ...label(content),
      ],
    }));

  /** `group` are the holders whose paths agree for `depth` steps. */
  const below = (parent: string, group: Holder[], depth: number): Branch[] => {
    const bySteps = new Map<string, Holder[]>();
    for (const holder of group.filter(({ path }) => depth < path.length)) {
      const step = JSON.stringify(holder.path[depth]);
      bySteps.set(step, [...(bySteps.get(step) ?? []), holder]);
    }
    const sum = (members: Holder[], figure: keyof Amounts) => members.reduce((all, holder) => all + holder[figure], 0);
    const rank = byGrowth ? "growth" : "retained";
    const steps = [...bySteps.values()]
      .sort((a, b) => sum(b, rank) - sum(a, rank))
      .map((members, i): Branch => ({
        id: `${parent}/${i}`,
        figures: figures({ retained: sum(members, "retained"), growth: sum(members, "growth") }),
        label: label(members[0].path[depth]),
        children: () => below(`${parent}/${i}`, members, depth + 1),
        startsOpen: members.includes(holders[0]),
        isCurrent: members[0] === holders[0] && depth + 1 === holders[0].path.length,
      }));
    const here = group.filter(({ path }) => path.length === depth);
    return [...steps, ...here.flatMap((holder, i) => contentsOf(`${parent}.${i}`, holder))];
  };
  return below("holder", holders, 0);
}

export function holders(report: Report, rankings: Holders[]): HTMLElement {
  const [title, footnote, outline] = [element("h3"), box(""), new Outline()];
  watch(["held"], () => {
    const ranking = rankings[get("held") ? rankings.length - 1 : 0];
    const [first] = ranking.holders;
    const place =
      first?.path
        .map(({ source }) => source)
        .filter(Boolean)
        .pop() ?? "";
    refill(title, ...richText(ranking.headline));
    outline.reset();
    outline.show(ranking.byGrowth ? ["Growth", "Keeps"] : ["Keeps"], branchesOf(ranking));
    refill(
      footnote,
      excerptOf(report.sources?.excerpts[place]),
      first?.advice && element("p", { className: "advice" }, first.advice),
      note(
        "Each line keeps what is indented under it, and its figures are those of the holders listed there.",
        ranking.others > 0 && ` The page leaves out ${countOf(ranking.others, "smaller holder")}.`,
      ),
    );
  });
  const order = choice("held", "Rank by", [
    ["growth", "By growth"],
    ["size", "By size"],
  ]);
  return section(
    "holders",
    "Holders",
    box("card", box("controls", title, rankings.length > 1 && order), outline.root, footnote),
  );
}
