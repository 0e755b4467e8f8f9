// The class table and the list of findings, with their searches and filters.
"use strict";
const findingsOf = (item) => [...(item.claims ?? []).filter((claim) => claim.item === item && claim.likely && !isQuiet(claim)), ...(item.remarks ?? [])];
const kindOf = (found) => found.sort ?? found.name;
const warningsOf = (item) => (item.claims || item.remarks ? findingsOf(item).filter(isWarning).length : 0);

/** The clause that carries most members, in plain words. */
function gist({ clauses: [first = [], ...others], clauses_left_out = 0 }) {
  const words = (condition) => conditionWords(condition, ({ label }) => label).join("");
  return first.slice(3).map(words).join(" and ") + (others.length ? `, or ${counted(others.length + clauses_left_out, "other clause")}` : "");
}

const CLASS_COLUMNS = [
  { heading: "Class", value: (item) => item.label, cell: named },
  { heading: "Members", kind: "number", value: (item) => item.members, cell: (item) => count(item.members) },
  { heading: "Score", kind: "number", value: (item) => item.score, cell: (item) => scoreMeter(item.score) },
  { heading: "Verdict", kind: "roomy", value: (item) => item.verdict.rank, cell: (item) => verdictBadge(item.verdict) },
  { heading: "Warnings", kind: "number wide", value: warningsOf, cell: (item) => warningsOf(item) || "" },
  { heading: "Rule", kind: "wide", cell: (item) => item.verdict.has_pattern && el("span", { class: "gist" }, gist(item.detail)) },
];

function ruleText({ detail }) {
  const words = (condition) => conditionWords(condition, hayOf).join("");
  return (detail.hay ??= `${joined(detail.rule)} ${detail.clauses.flatMap((clause) => clause.slice(3).map(words)).join(" ")}`.toLowerCase());
}

function matchingClasses(parts, branch) {
  const [verdict, having, typed] = ["verdict", "having", "q"].map((name) => parts.get(name)?.trim());
  const has = (item) => (having === "warnings" ? warningsOf(item) > 0 : findingsOf(item).some((found) => kindOf(found) === having));
  const among = [...(branch ? closure([branch], (parent) => parent.children) : classes)]
    .filter((item) => (!verdict || item.verdict.slug === verdict) && (!having || has(item)))
    .sort((a, b) => b.members - a.members);
  if (!typed) return [among];
  const [exact, ...loose] = byName(among, typed);
  const [found, holds] = [new Set([exact, loose].flat(2)), matcher(typed)];
  return [exact, loose.flat(), among.filter((item) => item.detail?.rule && !found.has(item) && holds(ruleText(item)))];
}

function drawClasses(parts) {
  const branch = byCurie.get(parts.get("branch"))?.children && byCurie.get(parts.get("branch"));
  const groups = matchingClasses(parts, branch);
  const others = parts.get("q")?.trim() ? byName(byCurie.values(), parts.get("q"))[0].filter((term) => !term.children) : [];
  fill(byId("branch"), branch && `Under ${branch.label} ✕`).hidden = !branch;
  fill(byId("class-table"),
    others.length > 0 && el("p", {}, "Not a class: ", listed(others.slice(0, 5).map(named))),
    groups.some((group) => group.length) ? sortedTable("sort", CLASS_COLUMNS, groups, "-score", 25) : el("p", { role: "status" }, "No class matches."));
  return "Classes";
}

const LEVELS = ["ERROR", "WARN", "INFO", "GOOD"];
const findings = [...claims, ...remarks].sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) || (a.likely === false) - (b.likely === false));
const findingText = (found) => (found.sort ? claimText(found) : (found.hay ??= `${found.item ? hayOf(found.item) : ""} ${found.text.toLowerCase()}`));

function drawFindings(parts) {
  const [kind, holds] = [parts.get("kind"), matcher(parts.get("q") ?? "")];
  const found = findings.filter((one) => (!kind || (kind === "warnings" ? isWarning(one) : kindOf(one) === kind)) && !isQuiet(one) && (!parts.get("q") || holds(findingText(one))));
  fill(byId("finding-list"), found.length ? paged("findings", found, 20, (shown) => leads(shown, briefly)) : el("p", { role: "status" }, "No finding matches."));
  return "Findings";
}

function kindOptions(all, total) {
  const kinds = [...Map.groupBy(all, kindOf)].map(([kind, group]) => [kind, group[0].title, total(group)]);
  return options([["warnings", "Warnings", total(all.filter(isWarning))], ...kinds]).filter(Boolean);
}

byId("verdict").append(...options(VERDICTS.map((verdict) => [verdict.slug, verdict.name, classes.filter((item) => item.verdict === verdict).length])).filter(Boolean));
byId("having").append(...kindOptions(findings.filter((found) => found.item?.children && found.likely !== false && !isQuiet(found)), (group) => new Set(group.map(({ item }) => item)).size));
byId("finding-kind").append(...kindOptions(findings.filter((found) => !isQuiet(found)), (group) => group.length));
byId("branch").addEventListener("click", () => amend({ branch: null }));
