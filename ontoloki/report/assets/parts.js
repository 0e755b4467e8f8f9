// Small pieces that several views show.
"use strict";
const decimal = (number) => number.toFixed(2).replace("-0.00", "0.00");
const percent = (share) => `${Math.round(share * 100)}%`;
const linkTo = (item) => `#class=${encodeURIComponent(item.curie).replaceAll("%3A", ":")}`;

// From sand to navy, darker at each step, so that the order survives any colour blindness.
const RAMP = ["#f6e3ae", "#b5dbb8", "#62bcc4", "#2f74b5", "#173f85"];
const scoreColour = (score) => echarts.color.lerp(Math.max(0, score), RAMP);

const MEANINGS = [
  "One rule picks out nearly all of the members, and little else.",
  "A rule does better than chance, but misses members or takes in others.",
  "No rule did reliably better than chance. The class may be applied loosely, have too few members to tell, or rest on something that the data does not record.",
  `Not scored: a class needs at least ${DATA.min_members} members.`,
  "Not scored: its members have no properties that a rule could use.",
  `Not scored: too few ${UNIT} lie outside the class.`,
];

/** A term with no label of its own goes by the end of its identifier, which need not be said twice. */
function curieAfter({ label, curie }) {
  const repeats = curie === label || [":", "/", "#"].some((mark) => curie.endsWith(mark + label));
  return !repeats && [" ", el("span", { class: "curie" }, curie)];
}

/** Label and CURIE together; a link if the term is a class in this report. */
function named(term) {
  const label = term.children
    ? el("a", { class: "term", href: linkTo(term), title: term.curie }, term.label)
    : el("span", { class: "term", title: term.curie }, term.label);
  return [label, curieAfter(term)];
}

const verdictBadge = (verdict, text = VERDICTS[verdict]) =>
  el("span", { class: `verdict v${verdict}`, title: VERDICTS[verdict] }, el("span", {}, text));

function scoreMeter(score) {
  if (score === null) return "";
  const bar = el("span", { style: `width:${Math.max(0, score) * 100}%;background:${scoreColour(score)}` });
  return [el("span", { class: "meter" }, bar), decimal(score)];
}

function supportSentence({ partners, in_class, expected }) {
  return `${count(in_class)} of ${counted(partners, "related partner")} in the class, where chance would give ${expected.toFixed(1)}`;
}

function lead({ level, title, item, text, suspect }) {
  const tag = el("span", { class: `tag ${level}` }, title);
  if (!suspect) return el("li", {}, el("div", {}, tag, " ", named(item)), el("div", { class: "why" }, text));
  const why = [
    `Confidence ${percent(Math.min(0.99, suspect.confidence))}.`,
    suspect.better && [" Fits ", named(suspect.better), " better."],
    suspect.reasons.length > 0 && [
      suspect.doubtful ? " Fails " : " Meets ", el("code", {}, suspect.reasons.join("; ")),
      suspect.ruleOf && [" in the rule of ", named(suspect.ruleOf)], ".",
    ],
    suspect.support && ` It has ${supportSentence(suspect.support)}.`,
  ];
  const claim = suspect.doubtful ? " may not belong in " : " may belong in ";
  return el("li", {}, el("div", {}, tag, " ", named(suspect.instance), claim, named(item)), el("div", { class: "why" }, why));
}

const leads = (list) => el("ol", { class: "leads" }, list.map(lead));
