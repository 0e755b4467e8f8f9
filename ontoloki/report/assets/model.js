// The page's data as objects. Terms and long texts arrive once, and are referred to by position.
"use strict";
const UNIT = DATA.unit;
const CLOSED_WORLD = new Set(DATA.closed_world);
const LOCAL = "urn:ontoloki:";
const VERDICTS = DATA.verdicts.map((verdict, rank) => ({ ...verdict, rank, slug: verdict.name.replaceAll(" ", "-") }));
const textAt = (at) => DATA.texts[at];
const joined = (pieces, joint = " (") => pieces.map(textAt).join(joint);

const byCurie = new Map();
function termFor(curie, label) {
  let term = byCurie.get(curie);
  if (!term) byCurie.set(curie, (term = { curie, label }));
  return term;
}

const terms = DATA.curies.map((curie, at) => termFor(curie, DATA.labels[at]));
const classes = DATA.classes.map(([members, verdict, parents, detail], at) =>
  Object.assign(terms[at], {
    members, verdict: VERDICTS[verdict], parents: parents.map((parent) => terms[parent]),
    score: detail?.score ?? null, detail: detail && { clauses: [], ...detail }, children: [],
  }));
const scored = classes.filter((item) => item.detail);
for (const item of classes) for (const parent of item.parents) parent.children.push(item);

function iriOf({ curie }) {
  if (curie.startsWith("<")) return curie.slice(1, -1);
  const [, prefix, reference] = curie.match(/^([^:]*):(?!\/\/)(.*)$/s) ?? [];
  if (!prefix || prefix === "urn") return curie;
  return (Object.hasOwn(DATA.prefixes, prefix) ? DATA.prefixes[prefix] : `${DATA.obo}${prefix}_`) + reference;
}

/** What a reader knows it by. A table's bare name was made into an IRI, which nobody has seen. */
const idOf = ({ curie }) => (curie.startsWith(LOCAL) ? new URLSearchParams(`n=${curie.slice(LOCAL.length)}`).get("n") : curie);

/** The suspects and proposals, the most confident first. */
const claims = DATA.claims.map((claim, rank) => {
  const [instance, item, ruleOf, better, insteadOf] = ["instance", "class", "rule_of", "better", "instead_of"].map((field) => terms[claim[field]]);
  const [title, phrase] = DATA.phrases[claim.sort];
  const likely = claim.confidence >= DATA.likely;
  return {
    ...claim, rank, instance, item, ruleOf, better, insteadOf, title, phrase, likely, subject: instance ?? item,
    why: (claim.why ?? []).map(textAt), reasons: (claim.reasons ?? []).map(textAt), level: likely && instance ? "WARN" : "INFO",
    key: [claim.kind, instance?.curie, item.curie, claim.axiom].filter(Boolean).join(","),
  };
});
const claimByKey = new Map(claims.map((claim) => [claim.key, claim]));
for (const claim of claims) {
  for (const term of new Set([claim.instance, claim.item, claim.ruleOf, claim.better])) if (term) (term.claims ??= []).push(claim);
}

/** What was noticed about a class, or about the whole input. */
const remarks = DATA.remarks.map(([rule, at, text]) => ({ ...DATA.rules[rule], item: terms[at], text: textAt(text) }));
for (const remark of remarks) if (remark.item) (remark.item.remarks ??= []).push(remark);
const isWarning = ({ level }) => level === "WARN" || level === "ERROR";

/** The things reached from these by following `step`, themselves included. */
function closure(start, step) {
  const reached = new Set(start);
  for (const item of reached) for (const next of step(item)) reached.add(next);
  return reached;
}
