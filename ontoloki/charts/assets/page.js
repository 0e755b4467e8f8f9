// The charts and listings of a plain page.
"use strict";
const MARKED_POINTS = 40;
const LEGEND_ROW = 20;
const LISTED_ROWS = 25;
const COLOURS = 10;
// Marks differ in shape and lines in dashes too, so that colour is never the only sign.
const SHAPES = ["circle", "rect", "triangle", "diamond"];
const DASHES = ["solid", [9, 4], [2, 3]];

function seriesOption(chart, series, position) {
  const color = colour(series.dashed ? "soft" : `series${position % COLOURS}`);
  const option = { name: series.name, type: chart.kind, data: series.points, color };
  const symbol = SHAPES[position % SHAPES.length];
  if (chart.kind === "bar") return { ...option, stack: chart.stacked ? "all" : null, barMaxWidth: 64 };
  if (chart.kind === "scatter") return { ...option, symbol, symbolSize: 7, progressive: 0 };
  if (series.dashed) return { ...option, symbol: "none", lineStyle: { type: "dashed" } };
  const lineStyle = { type: DASHES[Math.floor(position / SHAPES.length) % DASHES.length] };
  const line = { ...option, symbol, lineStyle, symbolSize: 8, showSymbol: series.points.length <= MARKED_POINTS };
  return stretches(series).map((data, at) => ({ ...line, data, markLine: at ? undefined : whiskers(series) }));
}

/** A line starts anew at each point that has a mark. */
function stretches({ points, marks }) {
  const found = [[]];
  points.forEach((value, at) => {
    const label = { show: true, formatter: () => marks[at], color: colour("ink"), position: "left", textBorderColor: colour("card"), textBorderWidth: 3 };
    if (marks?.[at]) found.push([{ value, label, symbolSize: 13 }]);
    else found.at(-1).push(value);
  });
  return found;
}

const whiskers = ({ points, intervals }) => intervals && {
  silent: true, symbol: "rect", symbolSize: [9, 1], label: { show: false }, lineStyle: { type: "solid", opacity: 0.7 },
  data: intervals.flatMap((ends, at) => (ends ? [ends.map((end) => ({ coord: [points[at][0], end] }))] : [])),
};

/** Names that would not fit on one line go under the chart, one a row. */
function legendRows({ series }) {
  const names = series.filter(({ hidden }) => !hidden).map(({ name }) => name);
  return names.length > 1 && names.length <= 24 && names.join("      ").length > 52 ? names.length : 0;
}

/** Values come first and names wrap, so that a long name cannot push its value out of view. */
function valuesTip(entries) {
  const row = ({ color, value, seriesName }) => el("div", { class: "entry" },
    el("span", { class: "dot", style: `background:${color}` }), el("b", {}, Number(value[1].toPrecision(4)).toLocaleString("en", { maximumFractionDigits: 6 })), seriesName);
  return el("div", {}, el("b", {}, entries[0].axisValueLabel), entries.filter(({ value }) => value[1] !== null).map(row));
}

const dotTip = ({ value, seriesName }) => el("div", {}, el("b", {}, value[2] ?? `${value[0]}, ${value[1]}`), el("div", {}, seriesName));

function chartOption(chart, width) {
  const scatter = chart.kind === "scatter";
  const drawn = chart.series.filter(({ hidden }) => !hidden);
  const categories = chart.kind === "bar" || drawn.some((series) => series.points.some(([x]) => typeof x === "string"));
  if (categories) drawn.forEach((series) => series.points.forEach((point) => (point[0] = `${point[0]}`)));
  const listed = legendRows(chart);
  const legend = listed
    ? { show: true, orient: "vertical", left: 0, bottom: 0, itemGap: LEGEND_ROW - 14, textStyle: { width: width - 40, overflow: "truncate" } }
    : { show: drawn.length > 1, type: "scroll", top: 6 };
  // The ends of a zoomed axis fall anywhere.
  const ends = scatter && { axisLabel: { formatter: (value) => +value.toPrecision(3) }, min: chart.range?.[0], max: chart.range?.[1] };
  return {
    grid: { top: legend.show && !listed ? 44 : 20, left: 8, right: 16, bottom: (chart.x ? 52 : 30) + listed * LEGEND_ROW },
    legend: { ...legend, data: drawn.map(({ name }) => name) },
    tooltip: scatter ? { formatter: dotTip } : { trigger: "axis", formatter: valuesTip },
    dataZoom: scatter ? ["xAxisIndex", "yAxisIndex"].map((axis) => ({ type: "inside", [axis]: 0, filterMode: "none" })) : [],
    xAxis: {
      type: categories ? "category" : chart.log ? "log" : "value",
      name: chart.x, nameLocation: "middle", nameGap: 30, scale: true, axisLine: { onZero: false }, ...ends,
    },
    yAxis: {
      name: chart.y, nameLocation: "middle", nameGap: 40, scale: scatter, axisLine: { onZero: false },
      min: chart.range?.[0], max: chart.range?.[1], ...ends,
    },
    series: drawn.flatMap((series, position) => seriesOption(chart, series, position)),
  };
}

function chartPart(figure, chart, position) {
  const node = figure.appendChild(el("div", { class: "chart" }));
  node.style.height = `${node.clientHeight + legendRows(chart) * LEGEND_ROW}px`;
  const drawn = drawChart(node, figure.firstChild.textContent, () => chartOption(chart, node.clientWidth));
  return chart.kind === "scatter" ? dotSearch(node, chart, drawn, `find${position || ""}`) : () => {};
}

/** Each row ends in a list of lines, which go under its first cell. */
function listingPart(node, { header, rows, decimals }, position) {
  const [search, list] = [`search${position}`, el("div", { class: "scrolls" })];
  const lines = (row) => row[header.length].map((line) => el("div", { class: "soft detail" }, line));
  const columns = header.map((heading, at) => {
    const numeric = !rows.some((row) => typeof row[at] === "string");
    const shown = (cell) => (numeric && cell !== null ? cell.toLocaleString("en", { minimumFractionDigits: decimals[at], maximumFractionDigits: decimals[at] }) : cell);
    return { heading, kind: numeric ? "number" : null, value: (row) => row[at], cell: (row) => [shown(row[at]), !at && lines(row)] };
  });
  fill(node, rows.length > LISTED_ROWS && el("input", { type: "search", name: search, placeholder: "Search this list", "aria-label": "Search this list" }), list);
  return (parts) => {
    const holds = matcher(parts.get(search) ?? "");
    const found = rows.filter((row) => holds((row.text ??= row.join(" ").toLowerCase())));
    fill(list, found.length ? sortedTable(`sort${position}`, columns, [found], "", LISTED_ROWS) : el("p", {}, "Nothing matches."));
  };
}

const updates = [...document.querySelectorAll("figure, .listing")].map((node, position) =>
  (DATA[position].kind === "listing" ? listingPart : chartPart)(node, DATA[position], position));
followAddress((parts) => updates.forEach((update) => update(parts)));
