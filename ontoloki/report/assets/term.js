// What is known of any term, and the view of one that is not a class.
"use strict";
const UNUSUAL_BELOW = 5;

function termHeading(term) {
  const iri = iriOf(term);
  const id = el("a", { class: "curie", href: /^https?:/.test(iri) ? iri : null, rel: "noreferrer", title: iri }, idOf(term), /^https?:/.test(iri) && " ↗");
  return el("div", { class: "heading" }, el("h1", { tabindex: -1 }, term.label, " ", id), copyButton("Copy link", location.href));
}

function textsOf(term) {
  if (!details) return el("p", { class: "soft" }, "Loading…");
  if (details.isLeftOut(term)) return el("p", { class: "note" }, "The input is so large that this report leaves out its facts, texts and classes.");
  return [...Map.groupBy(entriesOf("texts", term), ([kind]) => kind)].map(([kind, entries]) => {
    const texts = entries.map(([, text]) => text);
    return kind === "definition" ? texts.map((text) => el("p", {}, text)) : el("p", { class: "soft aside" }, el("i", {}, `${kind}: `), texts.join("; "));
  });
}

function factList(term) {
  const groups = [...Map.groupBy(entriesOf("facts", term), ([verb]) => verb)];
  const value = ([, other]) => el("div", {}, other.curie ? named(other) : other);
  return groups.length > 0 && [el("h3", {}, "Facts"), paged(`facts ${term.curie}`, groups, 12, (shown) =>
    el("dl", { class: "facts" }, shown.map(([verb, entries]) => [el("dt", {}, verb), el("dd", {}, entries.map(value))])))];
}

/** Its stated classes, the least plausible first. `marked` leads them. */
function membershipTable(term, marked) {
  const rank = ([item, , fit]) => (item === marked ? -1 : fit < 0 ? 100 : fit);
  const entries = entriesOf("memberships", term).sort((a, b) => rank(a) - rank(b));
  const unusual = (fit) => fit >= 0 && fit < UNUSUAL_BELOW && el("span", { class: "tag", title: `Among the least plausible ${fit + 1}% of this input's assertions` }, "unusual");
  const row = ([item, remark, fit]) => el("li", { class: item === marked ? "marked" : null }, named(item), " ", remark && el("span", { class: "tag" }, remark), " ", unusual(fit));
  return entries.length > 0 && [
    el("h3", {}, UNIT === "subclasses" ? "Parents" : "Classes"),
    paged(`classes ${term.curie}`, entries, marked ? 8 : 20, (shown) => el("ul", { class: "bare" }, shown.map(row))),
  ];
}

/** With a class `item`, also whether each neighbour is in it. */
function neighbourTable(term, item) {
  const rows = entriesOf("neighbours", term).map(([other, similarity]) => [named(other), decimal(similarity / 100), ...(item ? [classesAbove(other).has(item) ? el("b", {}, "yes") : soft("no")] : [])]);
  return rows.length > 0 && el("div", { class: "gap" }, table([["Nearest neighbours"], ["Similarity", "number"], ...(item ? [["In the class", "number"]] : [])], rows));
}

function mentionList(term, first) {
  const entries = details?.facts.where(1, (at) => at === term.at) ?? [];
  const row = ([subject, verb]) => el("li", {}, named(subject), " ", soft(`${verb} it`));
  return entries.length > 0 && paged("mentions", entries, first, (shown) => el("ul", { class: "bare" }, shown.map(row)));
}

function mentionsCard(term) {
  const list = mentionList(term, 12);
  return list && card("Mentioned by", list);
}

function classesCard(key, heading, items) {
  const rows = (shown) => table([["Class"], ["Score", "number"]], shown.map((item) => [named(item), scoreMeter(item.score)]));
  return items.length > 0 && card(heading, paged(key, items.toSorted((a, b) => b.score - a.score), 6, rows));
}

function rulesCards(term) {
  const testing = new Set(DATA.conditions.flatMap((words, at) => (words.some((word) => terms[word] === term && typeof word === "number") ? [at] : [])));
  const ruled = scored.filter(({ verdict }) => verdict.has_pattern);
  const holds = (positions) => positions?.some((at) => terms[at] === term);
  return [
    classesCard("tested", "Rules that test for it", ruled.filter(({ detail }) => detail.clauses.some((clause) => clause.slice(3).some((at) => testing.has(at))))),
    classesCard("missed", "Its classes whose rule misses it", ruled.filter(({ detail }) => holds(detail.missed))),
    classesCard("extra", "Other classes whose rule matches it", ruled.filter(({ detail }) => holds(detail.extra))),
  ];
}

function knownCard(term) {
  const parts = [factList(term), membershipTable(term), neighbourTable(term)];
  return parts.some(Boolean) && el("section", { class: "card" }, parts);
}

function termView(term) {
  return [
    el("section", { class: "card" }, termHeading(term), textsOf(term), term.remarks?.map(noteOf)),
    stacks([knownCard(term), membersCard(term), mentionsCard(term)], [claimsCard("claims", "To review", term.claims ?? []), ...rulesCards(term)]),
  ];
}
