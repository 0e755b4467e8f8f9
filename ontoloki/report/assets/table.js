// The class table, with its search, filters and sorting.
"use strict";
const COLUMNS = [
  { heading: "Class", direction: 1, compare: (a, b) => collator.compare(a.label, b.label) },
  { heading: "Members", kind: "number", direction: -1, compare: (a, b) => a.members - b.members },
  { heading: "Score", kind: "number", direction: -1, compare: (a, b) => a.score - b.score, scoredFirst: true },
  { heading: "Verdict", kind: "roomy", direction: 1, compare: (a, b) => a.verdict - b.verdict },
  { heading: "Warnings", kind: "number wide", direction: -1, compare: (a, b) => a.warnings - b.warnings },
];
let order = { column: COLUMNS[2], direction: -1 };
let branch = null;

function matching() {
  const wanted = byId("search").value.trim().toLowerCase();
  const words = wanted.split(/\s+/).filter(Boolean);
  const [verdict, flagged] = [byId("verdict").value, byId("flagged").checked];
  const holds = (text) => words.every((word) => text.includes(word));
  const [exact, byName, byRule] = [[], [], []];
  for (const item of branch ? closure([branch], (parent) => parent.children) : classes) {
    if ((verdict && item.verdict !== +verdict) || (flagged && !item.warnings)) continue;
    if (!wanted) byName.push(item);
    else if ((item.spellings ??= [item.label, item.curie, iriOf(item)].map((text) => text.toLowerCase())).includes(wanted)) exact.push(item);
    else if (holds(`${item.spellings[0]} ${item.spellings[1]}`)) byName.push(item);
    else if (item.detail && holds((item.ruleText ??= joined(item.detail.rule).toLowerCase()))) byRule.push(item);
  }
  const { column, direction } = order;
  const compare = (a, b) => (column.scoredFirst && !a.detail - !b.detail) || direction * column.compare(a, b) || b.members - a.members;
  return [exact, byName, byRule].flatMap((group) => group.sort(compare));
}

function sortBy(column) {
  order = { column, direction: column === order.column ? -order.direction : column.direction };
  drawClasses();
  document.querySelector("#class-table [aria-sort] button").focus();
}

/** The clause that carries most members, in plain words. */
function gist([first = [], ...others]) {
  const words = (condition) => DATA.conditions[condition].map((word) => (typeof word === "number" ? terms[word].label : word)).join("");
  return first.slice(3).map(words).join(" and ") + (others.length ? `, or ${counted(others.length, "other clause")}` : "");
}

function classRows(items) {
  const columns = COLUMNS.map((column) => [
    el("button", { click: () => sortBy(column) }, column.heading),
    column.kind,
    column === order.column ? (order.direction > 0 ? "ascending" : "descending") : null,
  ]);
  return table([...columns, ["Rule", "wide"]], items.map((item) => [
    named(item), count(item.members), scoreMeter(item.score), verdictBadge(item.verdict), item.warnings || "",
    item.verdict < TOO_WEAK && el("span", { class: "gist" }, gist(item.detail.clauses)),
  ]));
}

function drawClasses() {
  const items = matching();
  byId("branch").hidden = !branch;
  fill(byId("branch"), branch && `Under ${branch.label} ✕`);
  fill(byId("class-table"), items.length ? paged("", items, 15, classRows) : el("p", { role: "status" }, "No class matches."));
}

function filterClasses(filter) {
  byId("search").value = "";
  byId("flagged").checked = false;
  byId("verdict").value = filter.verdict ?? "";
  branch = filter.branch;
  drawClasses();
}

for (const id of ["search", "verdict", "flagged"]) byId(id).addEventListener("input", drawClasses);
byId("branch").addEventListener("click", () => {
  branch = null;
  drawClasses();
  byId("search").focus();
});
