// Tables and lists that sort, and that grow on request.
"use strict";
const collator = new Intl.Collator("en", { numeric: true });

/** Columns are [heading, class]; rows are arrays of cells. */
function table(columns, rows) {
  const head = columns.map(([heading, kind, sorted]) => el("th", { scope: "col", class: kind, "aria-sort": sorted }, heading));
  const body = rows.map((cells) => el("tr", {}, cells.map((cell, at) => el("td", { class: columns[at][1] }, cell))));
  return el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body));
}

/** Draws the first items, and more when the reader asks. Back finds the list by its `key`, as long as it was left. */
function paged(key, items, first, draw) {
  const [list, status] = [el("div"), el("span", { role: "status" })];
  const more = el("button", { class: "small", click: () => grow(shown * 4) }, "Show more");
  const all = el("button", { class: "small", click: () => grow(items.length) }, "Show all");
  let shown;
  function show(number) {
    shown = Math.min(number, items.length);
    fill(list, draw(items.slice(0, shown)));
    fill(status, `${count(shown)} of ${count(items.length)}`);
    all.hidden = shown === items.length;
    more.hidden = shown * 4 >= items.length;
  }
  function grow(number) {
    show(number);
    remember({ shown: { ...history.state?.shown, [key]: shown } });
    if (more.hidden) (all.hidden ? list.querySelector("tr:last-child a, li:last-child a") : all)?.focus({ preventScroll: true });
  }
  show(Math.max(first, history.state?.shown?.[key] ?? 0));
  return el("div", {}, list, items.length > first && el("div", { class: "more" }, status, more, all));
}

/**
 * A table whose order is the part `key` of the address: a column's name, with "-" for the greatest first.
 * A column has a `heading` and a `cell`, and a `value` if it sorts. Groups stay in order, and so do ties.
 */
function sortedTable(key, columns, groups, usual, first) {
  const nameOf = ({ heading }) => heading.toLowerCase().replaceAll(" ", "_");
  const order = address().get(key) || usual;
  const sorted = columns.find((column) => column.value && nameOf(column) === order.replace(/^-/, ""));
  const direction = order.startsWith("-") ? -1 : 1;
  function compare([a], [b]) {
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * (typeof a === "string" ? collator.compare(a, b) : a - b);
  }
  const inOrder = (group) => group.map((item) => [sorted.value(item), item]).sort(compare).map(([, item]) => item);
  const head = (column) => {
    const falling = column === sorted ? direction > 0 : column.kind?.includes("number");
    const click = () => amend({ [key]: (falling ? "-" : "") + nameOf(column) });
    const heading = column.value ? el("button", { id: `${key}-${nameOf(column)}`, click }, column.heading) : column.heading;
    return [heading, column.kind, column === sorted ? (direction > 0 ? "ascending" : "descending") : null];
  };
  const draw = (shown) => table(columns.map(head), shown.map((item) => columns.map(({ cell }) => cell(item))));
  return paged(key, sorted ? groups.flatMap(inOrder) : groups.flat(), first, draw);
}
