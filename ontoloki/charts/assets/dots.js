// Finding a dot in a scatter chart by its name.
"use strict";
const NAMED_DOTS = 8;
const RINGED_DOTS = 500;
const ZOOM = 4;

/** The entries whose name is what was typed or, failing that, holds it. "EGFR (UniProtKB:P00533)" is also "EGFR" and "P00533". */
function bestNamed(entries, typed) {
  const wanted = typed.trim().toLowerCase();
  const holds = matcher(wanted);
  const found = entries.filter((entry) => holds((entry.text ??= entry.name.toLowerCase())));
  const exact = found.filter(({ text }) => text === wanted || text.startsWith(`${wanted} (`) || ["(", ":"].some((mark) => text.endsWith(`${mark}${wanted})`)));
  return { best: exact.length ? exact : found, others: exact.length && found.length - exact.length };
}

/** A window on one axis that holds the found dots with room around them, and stays within all dots. */
function windowOn(axis, all, found) {
  const span = (dots) => dots.reduce(([low, high], { point }) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [Infinity, -Infinity]);
  const [[least, most], [low, high]] = [span(all), span(found)];
  const room = (most - least) / ZOOM / 2;
  return found.length ? { startValue: low - room, endValue: high + room } : { start: 0, end: 100 };
}

function ringsOn(found) {
  const ink = colour("ink");
  const label = {
    show: found.length <= NAMED_DOTS, position: "top", formatter: ({ value }) => value[2], opacity: 1, fontWeight: "bold",
    color: ink, backgroundColor: colour("card"), borderColor: ink, borderWidth: 1, borderRadius: 4, padding: [3, 6],
  };
  return {
    id: "found", type: "scatter", zlevel: 1, silent: true, clip: false, symbolSize: 18, label, labelLayout: { moveOverlap: "shiftY" },
    data: found.slice(0, RINGED_DOTS).map(({ point }) => point), itemStyle: { color: "transparent", borderColor: ink, borderWidth: 3, opacity: 1 },
  };
}

/** Adds a search box to the chart, and returns what makes the chart follow the address. */
function dotSearch(node, chart, drawn, key) {
  const dots = chart.series.flatMap((series) => series.points.map((point) => ({ name: point[2] ?? "", point, remark: series.hidden && series.name })));
  const entries = [...dots, ...chart.absent.flatMap(([remark, names]) => names.map((name) => ({ name, remark: `not drawn: ${remark}` })))];
  const status = el("span", { class: "soft", role: "status" });
  node.before(el("div", {}, el("input", { type: "search", name: key, placeholder: "Find a dot", "aria-label": "Find a dot" }), status));
  let typed = null;
  function show() {
    const { best, others } = typed.trim() ? bestNamed(entries, typed) : { best: [] };
    const found = best.filter(({ point }) => point);
    drawn.setOption({ series: [ringsOn(found)] });
    [0, 1].forEach((axis) => drawn.dispatchAction({ type: "dataZoom", dataZoomIndex: axis, ...windowOn(axis, dots, found) }));
    const names = best.length <= NAMED_DOTS && best.map(({ name, remark }) => (remark ? `${name}, ${remark}` : name)).join("; ");
    if (!typed.trim()) fill(status, "Point at a dot for its name. Scroll to zoom.");
    else if (!best.length) fill(status, `None found. ${chart.otherwise}`);
    else fill(status, `${count(best.length)} found`, names && `: ${names}`, others > 0 && `. ${count(others)} more hold this text.`);
  }
  repaints.push(show);
  return (parts) => {
    if (typed === (parts.get(key) ?? "")) return;
    typed = parts.get(key) ?? "";
    show();
  };
}
