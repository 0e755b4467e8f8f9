// Small pieces that several views show.
"use strict";
const decimal = (number) => number.toFixed(2).replace("-0.00", "0.00");
const linkTo = (term) => hashOf({ [term.children ? "class" : "term"]: term.curie });
const soft = (...content) => el("span", { class: "soft" }, content);
const card = (heading, ...content) => el("section", { class: "card" }, el("h2", {}, heading), content);
const figure = (name, value, note) => el("div", {}, el("dt", {}, name), el("dd", {}, value), el("dd", { class: "soft" }, note));
const tag = ({ level, title }) => el("span", { class: `tag ${level}` }, title);
const listed = (items, joint = ", ") => items.map((item, at) => [at > 0 && joint, item]);
const stacks = (...columns) => el("div", { class: "pair" }, columns.map((cards) => cards.flat().some(Boolean) && el("div", { class: "stack" }, cards)));

/** With a third place where rounding would reach a fifth, since verdicts change at fifths. */
function scoreText(score) {
  const shown = decimal(score);
  return +shown > score && score > 0 && Math.round(100 * shown) % 20 === 0 ? (Math.floor(1000 * score + 1e-9) / 1000).toFixed(3) : shown;
}

/** Only none is 0%, and only all is 100%. */
function percent(part, whole) {
  const rounded = Math.round((100 * part) / whole);
  if (rounded === 100 && part < whole) return ">99%";
  return rounded === 0 && part > 0 ? "<1%" : `${rounded}%`;
}

// From sand to navy, darker at each step, so that the order survives any colour blindness.
const RAMP = ["#f6e3ae", "#b5dbb8", "#62bcc4", "#2f74b5", "#173f85"];
const scoreColour = (score) => echarts.color.lerp(Math.max(0, score), RAMP);

/** A term with no label of its own goes by the end of its identifier, which need not be said twice. */
function curieAfter(term) {
  const [id, { label }] = [idOf(term), term];
  const repeats = id === label || [":", "/", "#"].some((mark) => id.endsWith(mark + label));
  return !repeats && [" ", el("span", { class: "curie" }, id)];
}

const labelLink = (term) => el("a", { class: "term", href: linkTo(term), title: idOf(term) }, term.label);
const named = (term) => [labelLink(term), curieAfter(term)];

/** Text in which each "label (CURIE)" of a known term leads to that term, and so does the bare label of any term `near`. */
function linked(text, near = []) {
  const pieces = [];
  let done = 0;
  for (const { 0: whole, 1: curie, index } of text.matchAll(/ \(([^\s()]+:[^\s()]+)\)/g)) {
    const term = byCurie.get(curie);
    if (!term || !text.slice(done, index).endsWith(term.label)) continue;
    pieces.push(labelsLinked(text.slice(done, index - term.label.length), near), named(term));
    done = index + whole.length;
  }
  return [pieces, labelsLinked(text.slice(done), near)];
}

/** The longest label wins. One plain word, or anything in quotes, may only be wording. */
function labelsLinked(text, near) {
  const byLabel = new Map(near.filter(({ label }) => /[\s\d]/.test(label) && text.includes(label)).map((term) => [term.label, term]));
  if (!byLabel.size) return text;
  const labels = [...byLabel.keys()].sort((a, b) => b.length - a.length).map((label) => label.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pieces = text.split(new RegExp(`(“[^”]*”|(?<![\\w-])(?:${labels.join("|")})(?![\\w-]))`));
  return pieces.map((piece) => (byLabel.has(piece) ? labelLink(byLabel.get(piece)) : piece));
}

const verdictBadge = (verdict, text = verdict.name) => el("span", { class: `verdict ${verdict.slug}`, title: verdict.name }, el("span", {}, text));

function scoreMeter(score) {
  if (score == null) return "";
  const bar = el("span", { style: `width:${Math.max(0, score) * 100}%` });
  return [el("span", { class: "meter" }, bar), scoreText(score)];
}

function copyButton(name, text) {
  const button = el("button", { class: "small", "aria-live": "polite", click }, name);
  async function click() {
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    fill(button, copied ? "Copied" : "Select and copy it by hand");
  }
  return button;
}

const axiomRow = (axiom) => el("div", { class: "axiom" }, el("pre", { tabindex: 0 }, axiom), copyButton("Copy axiom", axiom));
const conditionWords = (condition, show) => DATA.conditions[condition].map((word) => (typeof word === "number" ? show(terms[word]) : word));

function supportSentence({ partners, in_class, expected }) {
  return `${count(in_class)} of ${counted(partners, "related partner")} in the class, where chance would give ${expected.toFixed(1)}`;
}

/** Options of a select, each [value, text, count]. One that would find nothing is left out. */
const options = (entries) => entries.map(([value, text, total]) => total > 0 && el("option", { value }, `${text} (${count(total)})`));
