// The page's data as objects. Terms and long texts arrive once, and are referred to by position.
"use strict";
const VERDICTS = DATA.verdicts;
const [CONSISTENT, PARTLY_CONSISTENT, TOO_WEAK, NO_PATTERN] = VERDICTS.keys();
const UNIT = DATA.unit;
const CLOSED_WORLD = new Set(DATA.closed_world);

const terms = DATA.labels.map((label, position) => ({ label, curie: DATA.curies[position] }));
const classes = DATA.classes.map(([members, verdict, parents, examples, detail], position) =>
  Object.assign(terms[position], {
    members, verdict, parents: parents.map((parent) => terms[parent]), examples,
    score: detail?.score ?? null, detail: detail && { clauses: [], ...detail }, children: [], findings: [], caveats: [], warnings: 0,
  }));
const byCurie = new Map(classes.map((item) => [item.curie, item]));
const scored = classes.filter((item) => item.detail);

for (const item of classes) for (const parent of item.parents) parent.children.push(item);
for (const [position, text] of DATA.caveats) classes[position].caveats.push(DATA.texts[text]);

const joined = (pieces) => pieces.map((at) => DATA.texts[at]).join(" (");

const suspectOf = ([instance, doubtful, confidence, reasons, ruleOf, better, support]) => ({
  instance: terms[instance], doubtful, confidence, reasons: reasons.map((at) => DATA.texts[at]),
  ruleOf: terms[ruleOf], better: terms[better], support,
});

const findings = DATA.findings.map(([rule, position, what]) => {
  const content = typeof what === "number" ? { text: DATA.texts[what] } : { suspect: suspectOf(what) };
  const found = { ...DATA.rules[rule], rule, item: classes[position], ...content };
  found.item.findings.push(found);
  found.item.warnings += found.level !== "INFO";
  return found;
});

/** The classes reached from these by following `step`, themselves included. */
function closure(start, step) {
  const reached = new Set(start);
  for (const item of reached) for (const next of step(item)) reached.add(next);
  return reached;
}

function iriOf({ curie }) {
  const [, prefix, reference] = curie.match(/^([^:]*):(?!\/\/)(.*)$/s) ?? [];
  if (!prefix || prefix === "urn") return curie;
  return (Object.hasOwn(DATA.prefixes, prefix) ? DATA.prefixes[prefix] : `${DATA.obo}${prefix}_`) + reference;
}
