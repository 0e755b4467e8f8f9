// Each term's facts, texts, classes and neighbours. They arrive compressed, and are unpacked once the page is up.
"use strict";
let details = null;

/** One table of `results/details.py`. An entry is its columns' values, made readable by `readers`. */
function rowsOf({ counts, columns }, described, ...readers) {
  const starts = [0];
  for (const number of counts) starts.push(starts.at(-1) + number);
  const entry = (cell) => readers.map((read, column) => read(columns[column][cell]));
  return {
    of: ({ at }) => Array.from({ length: counts[at] ?? 0 }, (_, offset) => entry(starts[at] + offset)),
    /** The entries whose `column` passes the test, each with its term first. */
    where(column, test) {
      const [found, cells] = [[], columns[column]];
      for (let owner = 0; owner < counts.length; owner++) {
        for (let cell = starts[owner]; cell < starts[owner + 1]; cell++) if (test(cells[cell])) found.push([described[owner], ...entry(cell)]);
      }
      return found;
    },
  };
}

async function loadDetails() {
  const raw = await unpack(byId("details").textContent);
  const known = raw.curies.map((curie, at) => Object.assign(termFor(curie, raw.labels[at]), { at }));
  const [term, string, number] = [(at) => known[at], (at) => raw.strings[at], (value) => value];
  details = {
    strings: raw.strings,
    isLeftOut: ({ at }) => raw.left_out > 0 && !(at < raw.facts.counts.length),
    memberships: rowsOf(raw.memberships, known, term, string, number),
    parents: rowsOf(raw.parents, known, term),
    facts: rowsOf(raw.facts, known, string, (value) => (value < 0 ? string(~value) : term(value))),
    texts: rowsOf(raw.texts, known, string, string),
    neighbours: rowsOf(raw.neighbours, known, term, number),
  };
}

const entriesOf = (table, term) => details?.[table].of(term) ?? [];
const classesAbove = (term) => closure(entriesOf("memberships", term).map(([item]) => item), (item) => entriesOf("parents", item).flat());

/** Each member once, with the stated class that brings it in and the remark on that. */
function membersOf(item) {
  if (!details) return [];
  details.children ??= Map.groupBy(details.parents.where(0, () => true), ([, parent]) => parent);
  const branch = new Set([...closure([item], (parent) => (details.children.get(parent) ?? []).map(([child]) => child))].map(({ at }) => at));
  const found = new Map();
  for (const entry of details.memberships.where(0, (at) => branch.has(at))) if (!found.has(entry[0]) || entry[1] === item) found.set(entry[0], entry);
  return [...found.values()];
}
