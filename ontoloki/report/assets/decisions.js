// The curator's decisions: those that the run was given, and on top of them those made in this browser.
"use strict";
const STORE = `decisions ${DATA.source}`;
let made = storage.read(STORE) ?? {};
let isStored = true;

const givenOn = (claim) => ({ decision: "", note: "", move_to: claim.better ? iriOf(claim.better) : "", ...claim.given });

/** A file that says something this browser has never held is the newer of the two. */
function decisionOn(claim) {
  const [own, given] = [made[claim.key], givenOn(claim)];
  return own && (!given.decision || own.held.includes(given.decision)) ? own : given;
}

const isQuiet = (claim) => claim.given?.decision === "reject" && decisionOn(claim).decision === "reject";

function decide(claim, changes) {
  // Another tab may have written since.
  if (isStored) made = storage.read(STORE) ?? made;
  const before = decisionOn(claim);
  const held = [...new Set([...(before.held ?? []), before.decision, changes.decision ?? before.decision])];
  made[claim.key] = { ...before, ...changes, held };
  isStored = storage.write(STORE, made);
}

function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** On one line, and never a formula. */
function cellOf(value = "") {
  const text = value.trim().replace(/\s+/g, " ").replace(/^[=+\-@]/, "'$&");
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Rows of an earlier file that this run has nothing on are kept, so that the download can replace that file. */
function decisionRows() {
  const own = claims.flatMap((claim) => {
    const [{ decision, note, move_to }, { instance, item }] = [decisionOn(claim), claim];
    return decision || note ? [[instance && iriOf(instance), iriOf(item), claim.kind, decision, note, claim.axiom, move_to, instance?.label, item.label]] : [];
  });
  return [...own, ...DATA.carried];
}

function saveDecisions() {
  const header = ["instance", "class", "kind", "decision", "note", "axiom", "move_to", "instance_label", "class_label"];
  // The mark at the start tells a spreadsheet that this is UTF-8.
  save("decisions.tsv", `\ufeff${[header, ...decisionRows()].map((row) => `${header.map((_, at) => cellOf(row[at])).join("\t")}\n`).join("")}`);
}

const movesOn = (claim) => Boolean(claim.better) && decisionOn(claim).move_to === iriOf(claim.better);

/** For each format that has any, the accepted edits as `export --decisions` writes them. */
function acceptedEdits() {
  const edits = claims.filter((claim) => decisionOn(claim).decision === "accept").flatMap((claim) =>
    (claim.edits ?? []).map(([format, text, moved]) => ({ format: DATA.edit_formats[format], text: joined((movesOn(claim) && moved) || text, " ") })));
  return [...Map.groupBy(edits, ({ format }) => format)].map(([format, group]) =>
    ({ ...format, count: group.length, text: (format.head ?? "") + [...new Set(group.map(({ text }) => text))].join(format.joint ?? "") }));
}

addEventListener("storage", () => {
  made = storage.read(STORE) ?? {};
  redraw();
});
