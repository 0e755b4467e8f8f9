// The review: a queue of suspects and proposals, and beside it all that bears on the chosen one.
"use strict";
const QUEUE_LENGTH = 50;
const ANCESTORS = 6;
let queue = [];
let chosen = null;

const claimText = (claim) => (claim.hay ??= [claim.instance, claim.item, claim.better].filter(Boolean).map(hayOf).concat(claim.text ?? "", claim.why).join(" ").toLowerCase());

function queueFor(parts) {
  const [sort, state, holds] = [parts.get("kind"), parts.get("state"), matcher(parts.get("q") ?? "")];
  const inState = (claim) => (state ? (decisionOn(claim).decision || "open") === state : !isQuiet(claim));
  return claims.filter((claim) => (!sort || claim.sort === sort) && inState(claim) && holds(claimText(claim)));
}

function queueRows(shown) {
  return el("ol", { class: "bare" }, shown.map((claim, at) => [
    !claim.likely && (!at || shown[at - 1].likely) && el("li", { class: "divider" }, "Leads: more often wrong than right"),
    el("li", {}, el("a", {
      href: amended({ item: claim.key }), id: `queued-${claim.rank}`, "aria-current": claim === chosen ? "true" : null, class: decisionOn(claim).decision,
      click: (event) => { event.preventDefault(); choose(claim); },
    }, el("span", { class: "chance" }, chance(claim)), el("span", {}, sentence(claim, inBold), " ", decidedTag(claim)))),
  ]));
}

function choose(claim) {
  if (!claim) return;
  const wasInQueue = byId("queue").contains(document.activeElement);
  amend({ item: claim.key });
  if (wasInQueue) byId(`queued-${claim.rank}`)?.focus({ preventScroll: true });
  if (byId("case").getBoundingClientRect().top < 0) byId("case").scrollIntoView();
}

const following = () => queue.find(({ rank }) => rank > chosen.rank);
const preceding = () => queue.findLast(({ rank }) => rank < chosen.rank);

/** The nearest of the classes above a term, without the first `skipped`. */
function lineage(term, skipped = 0) {
  const above = [...classesAbove(term)].slice(skipped, skipped + ANCESTORS);
  return above.length > 0 && el("p", { class: "soft gap" }, skipped ? "Further up: " : "It lies under ", listed(above.map(labelLink)));
}

/** A class that a proposal only names. */
const aboutFiller = (item) => card(named(item), definitionsOf(item), lineage(item));
const definitionsOf = (term) => entriesOf("texts", term).filter(([kind]) => kind === "definition").map(([, text]) => el("p", {}, text));

function aboutClass(item) {
  // Members that are stated in the class itself, and not in doubt, say most about what it is used for.
  const rank = ([member, stated]) => 2 * Boolean(member.claims) + (stated !== item);
  const members = membersOf(item).sort((a, b) => rank(a) - rank(b));
  const rule = item.verdict?.has_pattern && item.detail.clauses;
  return card(named(item),
    definitionsOf(item),
    item.detail && el("p", { class: "soft" }, verdictBadge(item.verdict), `, scoring ${scoreText(item.score)}`),
    UNIT === "subclasses" && [factList(item), lineage(item)],
    rule && [el("h3", {}, "Its rule"), el("p", { class: "soft" }, "Within ", contextOf(item.detail), ", a member is expected if it:"), paged(`rule ${item.curie}`, rule, 3, clauseRows)],
    members.length > 0 && [el("h3", {}, `Members: ${count(item.members ?? members.length)}`), paged(`members ${item.curie}`, members, 8, (shown) => el("p", {}, listed(shown.map(([member]) => labelLink(member)))))]);
}

function aboutSubject({ subject, item, instance }) {
  const mentions = UNIT !== "subclasses" && mentionList(subject, 5);
  const further = UNIT === "subclasses" && lineage(subject, entriesOf("memberships", subject).length);
  return card(named(subject), textsOf(subject), factList(subject), mentions && [el("h3", {}, "Mentioned by"), mentions], membershipTable(subject, item), further, neighbourTable(subject, instance && item));
}

function caseOf(claim) {
  const step = (name, letter, other) => el("button", { id: name, class: "small", disabled: other ? null : "", click: () => choose(other) }, name, " ", el("kbd", { "aria-hidden": true }, letter));
  const others = claim.instance
    ? [...new Set([claim.item, claim.ruleOf, claim.better, claim.insteadOf])].filter(Boolean).map(aboutClass)
    : [...new Set(claim.mentions)].map((at) => aboutFiller(terms[at]));
  return [
    el("section", { class: "card" },
      el("div", { class: "heading" }, el("span", {}, claimTag(claim), " ", soft(`confidence ${chance(claim)}`), " ", decidedTag(claim)),
        el("span", { class: "steps" }, step("Previous", "K", preceding()), step("Next", "J", following()))),
      el("h2", { class: "claim", "aria-live": "polite" }, sentence(claim)),
      el("ul", { class: "reasons" }, grounds(claim).map((reason) => el("li", {}, reason))),
      claim.copy && axiomRow(claim.copy),
      claim.entails && [el("h3", {}, "A reasoner would then conclude"), paged("entails", claim.entails, 5, (shown) =>
        el("ul", { class: "reasons" }, shown.map(([child, parent]) => el("li", {}, named(terms[child]), " is a kind of ", named(terms[parent])))))],
      el("p", { class: "effect" }, effectOf(claim)),
      decisionControls(claim, true)),
    el("div", { class: "pair even" }, aboutSubject(claim), others.length > 0 && el("div", { class: "stack" }, others)),
  ];
}

function drawProgress() {
  const answers = claims.filter((claim) => !isQuiet(claim)).map((claim) => ({ likely: claim.likely, decision: decisionOn(claim).decision }));
  const total = (wanted) => answers.filter(({ decision }) => decision === wanted).length;
  const waiting = answers.filter(({ likely, decision }) => likely && !decision).length;
  fill(byId("waiting"), waiting > 0 && count(waiting));
  fill(byId("progress"), `${count(total("accept"))} accepted, ${count(total("reject"))} rejected, and ${count(waiting)} likely still to decide.`,
    !isStored && el("b", {}, " This browser will not keep them: download them before you leave."));
  const [edits, rows] = [acceptedEdits(), decisionRows().length];
  fill(byId("take").firstChild, total("accept") ? `Download ${counted(total("accept"), "edit")}…` : "Download…").classList.toggle("primary", rows > 0);
  const offer = (name, click, ...about) => el("div", {}, el("button", { click }, name), el("p", { class: "soft aside" }, about));
  fill(byId("downloads"),
    edits.map(({ name, file, count, what, command, text }) =>
      offer(`${counted(count, "edit")} as ${name}`, () => save(file, text), `${what}:`, el("br"), el("code", {}, command))),
    rows > 0
      ? offer(`${counted(rows, "decision")} as a table`, saveDecisions, "To keep, or to open in a spreadsheet. What you rejected stays quiet with:", el("br"), el("code", {}, "ontoloki evaluate … --decisions decisions.tsv"))
      : el("p", {}, "Accept or reject something first."));
}

function drawReview(parts) {
  queue = queueFor(parts);
  chosen = claimByKey.get(parts.get("item")) ?? queue[0];
  const [list, top] = [byId("queue"), byId("queue").scrollTop];
  const first = QUEUE_LENGTH * (1 + Math.floor((queue.indexOf(chosen) + 1) / QUEUE_LENGTH));
  fill(list, queue.length ? paged("queue", queue, first, queueRows) : el("p", { role: "status" }, claims.length ? "Nothing matches." : "There is no suspect and no proposal."));
  fill(byId("case"), chosen && caseOf(chosen));
  const row = list.querySelector("[aria-current]");
  list.scrollTop = row ? Math.min(Math.max(top, row.offsetTop + 2 * row.offsetHeight - list.clientHeight), row.offsetTop - row.offsetHeight / 2) : top;
  return "Review";
}

function decideAndGoOn(decision) {
  decide(chosen, { decision });
  const next = following();
  if (next) choose(next);
  else amend({ item: chosen.key }, { step: false });
}

const REVIEW_KEYS = {
  a: () => decideAndGoOn("accept"),
  r: () => decideAndGoOn("reject"),
  u: () => press(chosen, ""),
  n: () => byId("note").focus(),
  j: () => choose(following()),
  k: () => choose(preceding()),
};

addEventListener("keydown", (event) => {
  if (byId("review-view").hidden || !chosen || event.ctrlKey || event.metaKey || event.altKey) return;
  const act = REVIEW_KEYS[event.key.toLowerCase()];
  if (event.target.id === "note" && ["Enter", "Escape"].includes(event.key) && !event.isComposing) event.target.blur();
  // A key that is held down may move on, but must not decide what nobody has read.
  else if (act && !isTyping(event) && !(event.repeat && "ar".includes(event.key.toLowerCase()))) {
    event.preventDefault();
    act();
  }
});
addEventListener("click", ({ target }) => target.closest("#take") || (byId("take").open = false));
addEventListener("keydown", ({ key }) => key === "Escape" && (byId("take").open = false));
// A new filter starts from its own first item.
byId("review-view").addEventListener("input", ({ target }) => target.name && history.replaceState(history.state, "", amended({ item: null })));
byId("claim-kind").append(...options(Object.entries(DATA.phrases).map(([sort, [title]]) => [sort, title, claims.filter((claim) => claim.sort === sort).length])).filter(Boolean));
