// One class's own view.
"use strict";
const contextOf = (detail) => (detail.context === undefined ? `all ${UNIT}` : named(terms[detail.context]));
const noteOf = (remark) => el("p", { class: `note ${remark.level}` }, el("b", {}, `${remark.title}. `), linked(remark.text));

function classHeader(item) {
  const { detail, verdict } = item;
  const range = detail?.interval ? `likely ${detail.interval.map(decimal).join(" to ")}` : "0 is chance, 1 is perfect";
  const [found, missed, wrong] = detail?.held_out ?? [];
  const thin = verdict.has_pattern && !detail.significant && " It scores well, but on too little evidence to rule out luck.";
  return el("section", { class: "card" },
    termHeading(item),
    textsOf(item),
    el("p", { class: "gap" }, el("b", {}, verdictBadge(verdict), "."), thin || ` ${verdict.meaning}`),
    detail && el("dl", { class: "figures" },
      figure("score", scoreText(item.score), range),
      figure(item.members === 1 ? "member" : "members", count(item.members), "subclasses included"),
      figure("of members found", percent(found, found + missed), `${count(found)} of ${count(found + missed)}: recall`),
      found + wrong > 0 && figure("of matches right", percent(found, found + wrong), `${count(found)} of ${count(found + wrong)}: precision`)),
    item.remarks?.map(noteOf));
}

function clauseRows(clauses) {
  const joint = (word) => el("i", { class: "soft" }, word);
  return table([["Clause"], ["Members", "number"], ["Of them new", "number wide"], ["Others", "number"]], clauses.map(([members, others, fresh, ...conditions], position) => [
    [position > 0 && joint("or "), conditions.map((condition, at) => [at > 0 && [el("br"), joint("and ")], conditionWords(condition, named)])],
    count(members), count(fresh), count(others),
  ]));
}

function ruleCard({ detail, verdict }) {
  if (!detail.clauses.length) return card("Rule", el("p", {}, "No condition sets the members apart within ", contextOf(detail), "."));
  const closedWorld = detail.clauses.some((clause) => clause.slice(3).some((at) => CLOSED_WORLD.has(at)));
  return card(verdict.has_pattern ? "Rule" : "The best rule found",
    !verdict.has_pattern && el("p", { class: "soft" }, "It fits these members, but did not hold up on unseen ones. Don't rely on it."),
    el("p", {}, "Within ", contextOf(detail), ", the rule expects a member if it:"),
    paged("clauses", detail.clauses, 6, clauseRows),
    detail.clauses_left_out && el("p", { class: "soft" }, `The figures include ${counted(detail.clauses_left_out, "narrower clause")}, not shown here.`),
    detail.rule && [
      el("div", { class: "heading" }, el("h3", {}, "In Manchester syntax"), copyButton("Copy rule", joined(detail.rule))),
      el("pre", { tabindex: 0, class: "rule" }, joined(detail.rule)),
    ],
    detail.rule && closedWorld && el("p", { class: "soft" }, "Closed-world: it relies on absent facts or on counting names, so a reasoner will not draw it. Export it as SHACL or SPARQL."),
    detail.axioms && [el("h3", {}, `${detail.axioms.length > 1 ? "Axioms" : "Axiom"} that the data supports`), paged("axioms", detail.axioms, 3, (shown) => shown.map((pieces) => axiomRow(joined(pieces))))]);
}

function exceptionsCard({ detail }) {
  const group = (heading, positions = [], total) => positions.length > 0 && [
    el("h3", {}, `${heading}: ${count(total)}`, positions.length < total && soft(`, of which the first ${positions.length}`)),
    paged(heading, positions, 10, (shown) => el("ul", { class: "bare members" }, shown.map((at) => el("li", {}, named(terms[at]))))),
  ];
  const groups = [group("Members that it misses", detail.missed, detail.exceptions?.[0]), group("Others that it matches", detail.extra, detail.exceptions?.[1])];
  return groups.some(Boolean) && card("Exceptions to the rule", el("p", { class: "soft" }, "Most exceptions are sound, or only lack a fact."), groups);
}

function testCard({ detail }) {
  const [found, missed, wrong, rejected] = detail.held_out;
  const cell = (number, right) => el("td", { class: right ? "number right" : "number" }, count(number));
  const head = (text, scope) => el("th", { scope, class: scope === "col" ? "number" : null }, text);
  const luck = detail.q < 0.001 ? "q < 0.001" : `q = ${detail.q.toPrecision(2)}`;
  return card("How it was tested",
    el("p", {}, `Its ${counted(found + missed, "member")} were compared with the other ${count(wrong + rejected)} in `, contextOf(detail),
      ". Each was judged by a rule learned without it."),
    el("table", { class: "confusion" },
      el("thead", {}, el("tr", {}, el("td"), head("Rule says yes", "col"), head("Rule says no", "col"))),
      el("tbody", {},
        el("tr", {}, head("Members", "row"), cell(found, true), cell(missed)),
        el("tr", {}, head("Others", "row"), cell(wrong), cell(rejected, true)))),
    el("p", { class: "soft" }, `It made ${counted(missed + wrong, "mistake")}; always giving the commoner answer makes ${count(Math.min(found + missed, wrong + rejected))}. `,
      detail.significant ? "Luck is an unlikely explanation" : "This could be luck", ` (${luck}, allowing for the number of classes).`),
    detail.support && [el("h3", {}, "Independent evidence"), el("p", {}, `Its members have ${supportSentence(detail.support)} (p = ${detail.support.p_value.toPrecision(2)}).`)]);
}

function learnersCard({ comparison }) {
  const columns = [["Learner"], ["Score", "number"], ["F1", "number"], ["Conditions", "number"], ["Rule", "wide"]];
  return card("Learners compared", table(columns, comparison.map(([learner, score, f1, conditions, rule]) => [
    learner, scoreText(score), decimal(f1), conditions !== null && count(conditions), el("code", {}, joined(rule)),
  ])));
}

function weightsCard({ weights }) {
  const rows = weights.map(([text, weight]) => [el("code", {}, textAt(text)), decimal(weight)]);
  return card("Features that mark it", paged("weights", rows, 8, (shown) => table([["Feature"], ["Weight", "number"]], shown)));
}

function relativesCard(item) {
  const group = (heading, rows, ...extra) => rows.length > 0 && paged(heading, rows, 6, (shown) => table([[heading], ...extra, ["Score", "number"]], shown));
  const row = (other, ...extra) => [named(other), ...extra, other.detail ? scoreMeter(other.score) : soft("none")];
  const largestFirst = (items) => items.toSorted((a, b) => b.members - a.members).map((other) => row(other));
  const groups = [
    // Among subclasses, its parents are listed with its facts.
    UNIT !== "subclasses" && group("Parents", largestFirst(item.parents)),
    group("Subclasses", largestFirst(item.children)),
    group("Most similar", (item.detail?.similar ?? []).map(([at, similarity]) => row(terms[at], decimal(similarity))), ["Similarity", "number"]),
  ];
  const branch = item.children.length > 0 && el("p", { class: "gap" }, el("a", { href: hashOf({ classes: true, branch: item.curie }) }, "List this branch"));
  return groups.some(Boolean) && card("Related classes", groups, branch);
}

function membersCard(item) {
  const members = membersOf(item).sort(([a], [b]) => collator.compare(a.label, b.label));
  const row = ([member, stated, remark]) => el("li", { title: stated === item ? null : `through ${stated.label}` }, named(member), remark && stated === item && [" ", el("span", { class: "tag" }, remark)]);
  const short = members.length < item.members && el("p", { class: "soft" }, `The report has room for only ${count(members.length)} of its ${count(item.members)}.`);
  return members.length > 0 && card(`Members: ${count(item.members ?? members.length)}`, short, paged("members", members, 16, (shown) => el("ul", { class: "bare members" }, shown.map(row))));
}

function classView(item) {
  const { detail } = item;
  const branch = closure([item], (parent) => parent.children);
  const own = item.claims ?? [];
  const below = claims.filter((claim) => claim.instance && branch.has(claim.item) && !own.includes(claim));
  return [classHeader(item), stacks(
    [
      claimsCard("claims", "To review", own),
      detail && [ruleCard(item), exceptionsCard(item), detail.comparison && learnersCard(detail), detail.weights && weightsCard(detail)].filter(Boolean),
      claimsCard("below", "To review in its subclasses", below),
      membersCard(item),
    ],
    [knownCard(item), detail && testCard(item), relativesCard(item), mentionsCard(item), ...rulesCards(item)],
  )];
}
