// An icicle of the branches that hold scored classes. Its boxes are links, so a keyboard reaches them.
"use strict";
const LINE = 22;
const COLUMN_WIDTH = 330;
const PICTURE_HEIGHT = 660;
const LEAST_BOX = 9;

const inPicture = closure(scored, (item) => item.parents);
const roots = [...inPicture].filter((item) => !item.parents.length);
const everything = { label: "All classes", children: roots };
const branchLink = (item) => hashOf({ hierarchy: true, branch: item.curie });

/** An item's subclasses, without those that it also reaches through another. */
function below(item) {
  if (!item.below) {
    const branch = closure([item], (parent) => parent.children.filter((child) => inPicture.has(child)));
    const direct = (child) => branch.has(child) && child.parents.every((parent) => parent === item || !branch.has(parent));
    item.size = [...branch].filter((other) => other.detail).length;
    item.below = item.children.filter(direct);
  }
  return item.below;
}

const size = (item) => below(item) && item.size;
// Less than proportional, so that a small branch stays readable beside a vast one.
const weight = (item) => size(item) ** 0.7;

function box(item, left, top, width, height, descends = below(item).length > 0) {
  const score = item.score === null ? "" : scoreText(item.score);
  const lines = Math.floor((height + 3) / LINE);
  const background = item.score === null ? "" : `background:${scoreColour(item.score)}`;
  return el("a", {
    class: `cell ${item.score === null ? "unscored" : item.score > 0.68 ? "dark" : ""}`,
    style: `left:${left}%;width:${width}%;top:${top}px;height:${height}px;--lines:${lines};${background}`,
    href: descends ? branchLink(item) : linkTo(item),
    title: `${item.label} (${idOf(item)}): ${item.verdict.name} ${score}`,
    tabindex: lines ? null : -1,
  }, lines > 0 && el("span", {}, el("span", { class: "name" }, item.label, curieAfter(item)), el("b", {}, score, descends && " ›")));
}

/** Each child gets a line for its label if all can, and the rest by weight. A thin box shows only its largest children. */
function layOut(parent, column, columns, top, height) {
  const children = below(parent)
    .toSorted((a, b) => weight(b) - weight(a) || b.score - a.score)
    .slice(0, Math.ceil(height / LEAST_BOX));
  const least = children.length * LINE <= height ? LINE : 0;
  const total = children.reduce((sum, child) => sum + weight(child), 0);
  const unit = (height - least * children.length) / total;
  return children.flatMap((child) => {
    const [start, tall] = [top, least + unit * weight(child)];
    top += tall;
    const own = box(child, (100 * column) / columns, start, 100 / columns, tall);
    return column + 1 < columns ? [own, ...layOut(child, column + 1, columns, start, tall)] : [own];
  });
}

function depthBelow(item, limit) {
  return limit ? below(item).reduce((deepest, child) => Math.max(deepest, 1 + depthBelow(child, limit - 1)), 0) : 0;
}

/** The shortest way down to a class. */
function trailTo(item) {
  const from = new Map([[item, null]]);
  for (const [lower] of from) for (const parent of lower.parents) if (!from.has(parent)) from.set(parent, lower);
  const trail = roots.length > 1 ? [everything] : [];
  for (let step = [...from.keys()].find(({ parents }) => !parents.length); step; step = from.get(step)) trail.push(step);
  return trail;
}

function drawHierarchy(parts) {
  const wanted = [byCurie.get(parts.get("branch")), roots.length === 1 && roots[0]].find((item) => inPicture.has(item));
  const [focus, trail] = wanted ? [wanted, trailTo(wanted)] : [everything, [everything]];
  const banner = focus === everything ? 0 : LINE + 2;
  const columns = depthBelow(focus, Math.max(1, Math.floor(byId("icicle").clientWidth / COLUMN_WIDTH)));
  const rows = below(focus).length * LINE;
  const height = columns > 1 ? Math.max(rows + 8 * LINE, Math.min(PICTURE_HEIGHT, 2 * size(focus) * LINE)) : rows * 2.2;
  const boxes = [banner > 0 && box(focus, 0, 0, 100, banner, false), layOut(focus, 0, columns, banner, height)];
  fill(byId("icicle"), el("div", { style: `height:${banner + height}px` }, boxes));
  fill(byId("trail"), trail.map((item) => el("a", { href: branchLink(item) }, item.label)));
  byId("list-branch").hidden = !banner;
  byId("list-branch").href = hashOf({ classes: true, branch: focus.curie });
  document.querySelector(".ramp").style.background = `linear-gradient(90deg, ${RAMP})`;
  return wanted ? `Under ${focus.label}` : "Hierarchy";
}
