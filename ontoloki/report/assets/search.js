// Finding any class, instance or value by whatever a reader may know it as.
"use strict";
const isTyping = ({ target }) => target.matches("select, input:not([type=checkbox])");

/** As the terminal prints it, and with its CURIE as an OBO file name has it. */
const hayOf = (term) => (term.hay ??= `${term.label} (${idOf(term)}) ${term.curie.replace(":", "_")}`.toLowerCase());

/** The terms that match, in groups from the best: the exact name, its start, words of the label, words of the identifier. */
function byName(among, typed) {
  const wanted = typed.trim().toLowerCase().replace(/^['<](.*)['>]$/, "$1");
  const holds = matcher(wanted);
  const groups = [[], [], [], []];
  for (const term of among) {
    if (wanted.includes("://") && iriOf(term).toLowerCase() === wanted) groups[0].push(term);
    if (!holds(hayOf(term)) || groups[0].at(-1) === term) continue;
    const [label, id] = [term.label.toLowerCase(), idOf(term).toLowerCase()];
    const isExact = [label, id, `${label} (${id})`, id.replace(":", "_"), id.split(/[:/#]/).at(-1)].includes(wanted);
    groups[isExact ? 0 : label.startsWith(wanted) ? 1 : holds(label) ? 2 : 3].push(term);
  }
  return groups;
}

/** Each term with a synonym, definition or comment that matches, and that text. */
function byText(typed) {
  if (!details || typed.trim().length < 3) return new Map();
  const holds = matcher(typed);
  details.lowered ??= details.strings.map((text) => text.toLowerCase());
  const found = details.texts.where(1, (at) => holds(details.lowered[at])).sort((a, b) => b[2].length - a[2].length);
  return new Map([...new Map(found.map(([term, kind, text]) => [term, { kind, text }]))].sort(([, a], [, b]) => a.text.length - b.text.length));
}

function hit(term, matched) {
  const waiting = term.claims?.filter((claim) => claim.likely && !decisionOn(claim).decision).length;
  return el("li", {},
    el("div", {}, named(term), " ", term.children && soft(`${counted(term.members, "member")}, `, verdictBadge(term.verdict)), " ", waiting > 0 && tag({ level: "WARN", title: `${count(waiting)} to review` })),
    matched && el("div", { class: "why" }, `${matched.kind}: ${matched.text}`));
}

function drawSearch(parts) {
  const typed = parts.get("search");
  const names = new Set(byName(byCurie.values(), typed).flatMap((group) => group.sort((a, b) => a.label.length - b.label.length)));
  const texts = byText(typed);
  const found = [...new Set([...names, ...texts.keys()])];
  fill(byId("hits"), found.length
    ? paged("hits", found, 25, (shown) => leads(shown, (term) => hit(term, !names.has(term) && texts.get(term))))
    : el("p", { role: "status" }, details ? "Nothing in this report has that name or text." : "Loading…"));
  return `Search for ${typed}`;
}

addEventListener("keydown", (event) => {
  if (event.key === "/" && !isTyping(event)) {
    event.preventDefault();
    byId("find").focus();
  } else if (event.key === "Enter" && event.target.id === "find" && event.target.value.trim()) byId("hits").querySelector("a")?.click();
});
