// One class's own view.
"use strict";
const card = (heading, ...content) => el("section", { class: "card" }, el("h2", {}, heading), content);
const figure = (name, value, note) => el("div", {}, el("dt", {}, name), el("dd", {}, value), el("dd", { class: "soft" }, note));
const contextOf = (detail) => (detail.context === undefined ? `all ${UNIT}` : named(terms[detail.context]));

function copyButton(name, text) {
  const button = el("button", { class: "small", "aria-live": "polite", click }, name);
  async function click() {
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    fill(button, copied ? "Copied" : "Select and copy it by hand");
  }
  return button;
}

function classHeader(item) {
  const { detail } = item;
  const iri = iriOf(item);
  const range = detail?.interval ? `likely ${detail.interval.map(decimal).join(" to ")}` : "0 is chance, 1 is perfect";
  const [found, missed, wrong] = detail?.held_out ?? [];
  return el("section", { class: "card" },
    el("div", { class: "heading" },
      el("h1", { tabindex: -1 }, item.label, " ", el("a", { class: "curie", href: /^https?:/.test(iri) ? iri : null, rel: "noreferrer" }, item.curie)),
      copyButton("Copy link", location.href)),
    el("p", {}, el("b", {}, verdictBadge(item.verdict), ". "), MEANINGS[item.verdict]),
    el("dl", { class: "figures" },
      detail && figure("score", decimal(item.score), range),
      figure(item.members === 1 ? "member" : "members", count(item.members), "subclasses included"),
      detail && figure("of members found", percent(found / (found + missed)), "recall"),
      found + wrong > 0 && figure("of matches right", percent(found / (found + wrong)), "precision")),
    item.caveats.map((text) => el("p", { class: "note" }, text)));
}

function clauseRows(clauses) {
  const words = (condition) => DATA.conditions[condition].map((word) => (typeof word === "number" ? named(terms[word]) : word));
  const columns = [["Clause"], ["Members", "number"], ["Of them new", "number wide"], ["Others", "number"]];
  return table(columns, clauses.map(([members, others, fresh, ...conditions], position) => [
    [position > 0 && el("i", { class: "soft" }, "or "), conditions.map((condition, at) => [at > 0 && [el("br"), el("i", { class: "soft" }, "and ")], words(condition)])],
    count(members), count(fresh), count(others),
  ]));
}

const axiomRow = (axiom) => el("div", { class: "axiom" }, el("pre", { tabindex: 0 }, axiom), copyButton("Copy axiom", axiom));

function ruleCard({ detail, verdict }) {
  if (!detail.clauses.length) return card("Rule", el("p", {}, "No condition sets the members apart within ", contextOf(detail), "."));
  const closedWorld = detail.clauses.some((clause) => clause.slice(3).some((at) => CLOSED_WORLD.has(at)));
  const weak = verdict >= TOO_WEAK;
  return card(weak ? "The best rule found" : "Rule",
    weak && el("p", { class: "soft" }, verdict === TOO_WEAK
      ? "It beats chance, but is right too seldom to rely on."
      : "It fits these members, but did not hold up on unseen ones. Don't rely on it."),
    el("p", {}, "Within ", contextOf(detail), ", the rule expects a member if it:"),
    paged("", detail.clauses, 8, clauseRows),
    el("div", { class: "heading" }, el("h3", {}, "In Manchester syntax"), copyButton("Copy rule", joined(detail.rule))),
    el("pre", { tabindex: 0 }, joined(detail.rule)),
    closedWorld && el("p", { class: "soft" }, "Closed-world: it relies on absent facts or on counting names, so a reasoner will not draw it. Export it as SHACL or SPARQL."),
    detail.axioms
      ? [el("h3", {}, `${detail.axioms.length > 1 ? "Axioms" : "Axiom"} that the data supports`), paged("", detail.axioms, 3, (shown) => shown.map(joined).map(axiomRow))]
      : el("p", { class: "soft" }, "No part of the rule is reliable enough to offer as an axiom."));
}

function testCard({ detail }) {
  const [found, missed, wrong, rejected] = detail.held_out;
  const cell = (number, right) => el("td", { class: right ? "number right" : "number" }, count(number));
  const head = (text, scope) => el("th", { scope, class: scope === "col" ? "number" : null }, text);
  const [accuracy, baseline] = detail.accuracy.map(percent);
  const chance = detail.q < 0.001 ? "q < 0.001" : `q = ${detail.q.toPrecision(2)}`;
  return card("How it was tested",
    el("p", {}, `Its ${counted(found + missed, "member")} were compared with the other ${count(wrong + rejected)} in `, contextOf(detail),
      ". Each was judged by a rule learned without it."),
    el("table", { class: "confusion" },
      el("thead", {}, el("tr", {}, el("td"), head("Rule says yes", "col"), head("Rule says no", "col"))),
      el("tbody", {},
        el("tr", {}, head("Members", "row"), cell(found, true), cell(missed)),
        el("tr", {}, head("Others", "row"), cell(wrong), cell(rejected, true)))),
    el("p", { class: "soft" }, `${accuracy} correct; always giving the commoner answer gets ${baseline}. F1 is ${decimal(detail.f1)}. `,
      detail.significant ? "Luck is an unlikely explanation" : "This could be luck", ` (${chance}, allowing for the number of classes).`),
    detail.support && [el("h3", {}, "Independent evidence"), el("p", {}, `Its members have ${supportSentence(detail.support)} (p = ${detail.support.p_value.toPrecision(2)}).`)]);
}

function learnersCard({ comparison }) {
  const columns = [["Learner"], ["Score", "number"], ["F1", "number"], ["Conditions", "number"], ["Rule", "wide"]];
  return card("Learners compared", table(columns, comparison.map(([learner, score, f1, conditions, rule]) => [
    learner, decimal(score), decimal(f1), count(conditions), el("code", {}, joined(rule)),
  ])));
}

function weightsCard({ weights }) {
  const rows = weights.map(([text, weight]) => [el("code", {}, DATA.texts[text]), decimal(weight)]);
  return card("Features that mark it", paged("", rows, 8, (shown) => table([["Feature"], ["Weight", "number"]], shown)));
}

function neighboursCard(item) {
  const group = (heading, rows, ...extra) => rows.length > 0 && paged("", rows, 6, (shown) => table([[heading], ...extra, ["Score", "number"]], shown));
  const row = (other, ...extra) => [named(other), ...extra, other.detail ? scoreMeter(other.score) : el("span", { class: "soft" }, "none")];
  const largestFirst = (items) => items.toSorted((a, b) => b.members - a.members).map((other) => row(other));
  const groups = [
    group("Parents", largestFirst(item.parents)),
    group("Subclasses", largestFirst(item.children)),
    group("Most similar", (item.detail?.similar ?? []).map(([at, similarity]) => row(terms[at], decimal(similarity))), ["Similarity", "number"]),
  ];
  return groups.some(Boolean) && card("Related classes", groups);
}

function membersCard(item) {
  const known = new Set([...closure([item], (parent) => parent.children)].flatMap((other) => other.examples));
  const list = (shown) => el("ul", { class: "bare members" }, shown.map((at) => el("li", {}, named(terms[at]))));
  return known.size > 0 && card(known.size >= item.members ? "Members" : "Some of its members", paged("", [...known], 16, list));
}

function classView(item) {
  const { detail } = item;
  const suspects = item.findings.filter((found) => found.suspect).sort((a, b) => b.suspect.confidence - a.suspect.confidence);
  const columns = [
    [
      detail && ruleCard(item),
      suspects.length > 0 && card("Suspects", paged("", suspects, 6, leads)),
      detail?.comparison && learnersCard(detail),
      detail?.weights && weightsCard(detail),
      membersCard(item),
    ],
    [detail && testCard(item), neighboursCard(item)],
  ];
  return [classHeader(item), el("div", { class: "pair" }, columns.map((cards) => cards.some(Boolean) && el("div", { class: "stack" }, cards)))];
}
