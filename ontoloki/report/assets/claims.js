// A suspect or a proposal: as a sentence, with its reasons, and with the buttons that decide it.
"use strict";
const DECIDED = { accept: "Accepted", reject: "Rejected" };
const reviewLink = (claim) => hashOf({ review: true, item: claim.key });
// Never certain, and never rounded up to likely.
const chance = ({ confidence }) => `${Math.min(99, Math.floor(100 * confidence + 1e-9))}%`;
const claimTag = ({ level, likely, title }, more = "") => tag({ level, title: (likely ? title : `Lead: ${title.toLowerCase()}`) + more });
const sentence = (claim, show = named) => [show(claim.subject), ` ${claim.phrase} `, claim.instance ? show(claim.item) : el("code", {}, claim.text)];
const inBold = (term) => el("b", {}, term.label);

function decidedTag(claim) {
  const { decision } = decisionOn(claim);
  return decision && el("span", { class: `tag ${decision}` }, DECIDED[decision]);
}

function grounds(claim) {
  const conditions = claim.why.length > 0 ? claim.ruleOf && ["does not fit ", named(claim.ruleOf), ", which this class implies"] : claim.reasons.length > 0 && [
    claim.kind === "doubtful" ? "fails" : "meets", " the rule of ", named(claim.ruleOf ?? claim.item), ": ", el("code", {}, claim.reasons.join("; ")),
  ];
  const isUntold = claim.better && !claim.why.some((reason) => reason.startsWith("fits "));
  const others = [conditions, isUntold && ["fits ", named(claim.better), " better"], claim.support && `has ${supportSentence(claim.support)}`];
  const related = [...classesAbove(claim.subject), ...entriesOf("facts", claim.subject).map(([, value]) => value)];
  const tested = [claim.item, claim.ruleOf].flatMap((item) => item?.detail?.clauses.slice(0, 5) ?? []).flatMap((clause) => clause.slice(3).flatMap((at) => conditionWords(at, (term) => term)));
  const near = [...closure([claim.item], (item) => item.parents ?? []), ...related, ...tested].filter((term) => term.curie);
  return [...claim.why.map((reason) => linked(reason, near)), ...others.filter(Boolean)];
}

/** What accepting would do to the ontology. */
function effectOf(claim) {
  if (claim.withheld) return `Accepting only records the decision: no edit is written for ${claim.withheld}.`;
  if (!claim.instance) return "Accepting adds this axiom.";
  const what = UNIT === "subclasses" ? "link" : "membership";
  if (claim.kind === "missing") return [`Accepting adds this ${what}.`, claim.insteadOf && [" So far it is only under ", labelLink(claim.insteadOf), "."]];
  const change = ({ target }) => decide(claim, { move_to: target.checked ? iriOf(claim.better) : "" });
  const move = claim.better && el("label", {}, el("input", { type: "checkbox", checked: movesOn(claim) ? "" : null, change }), " Add it to ", inBold(claim.better), " instead.");
  return [`Accepting removes this ${what}. `, move];
}

/** Pressing the button that is already down takes the decision back. */
function press(claim, decision) {
  decide(claim, { decision: decisionOn(claim).decision === decision ? "" : decision });
  amend({}, { step: false });
}

function decisionControls(claim, hints = false) {
  const { decision, note } = decisionOn(claim);
  const key = (letter) => hints && [" ", el("kbd", { "aria-hidden": true }, letter)];
  const button = (answer, name) =>
    el("button", { id: `${answer}-${hints ? "it" : claim.rank}`, class: answer, "aria-pressed": decision === answer, click: () => press(claim, answer) }, name, key(name[0]));
  const input = ({ target }) => {
    decide(claim, { note: target.value });
    drawProgress();
  };
  const box = el("input", { id: hints ? "note" : null, type: "text", value: note, placeholder: hints ? "Note (N)" : "Note", "aria-label": "Note", input });
  return el("div", { class: "decide" }, button("accept", "Accept"), button("reject", "Reject"), box);
}

function claimItem(claim) {
  return el("li", {},
    el("div", {}, claimTag(claim, `, ${chance(claim)}`), " ", sentence(claim)),
    el("ul", { class: "why" }, grounds(claim).map((reason) => el("li", {}, reason))),
    el("div", { class: "effect" }, effectOf(claim), " ", el("a", { href: reviewLink(claim) }, "See the evidence")),
    decisionControls(claim));
}

const remarkItem = (remark) => el("li", {}, el("div", {}, tag(remark), " ", remark.item && named(remark.item)), el("div", { class: "why" }, linked(remark.text)));
const leads = (items, draw) => el("ol", { class: "leads" }, items.map(draw));

function claimsCard(key, heading, found) {
  const shown = found.filter((claim) => !isQuiet(claim));
  return shown.length > 0 && card(heading, paged(key, shown, 6, (some) => leads(some, claimItem)));
}
