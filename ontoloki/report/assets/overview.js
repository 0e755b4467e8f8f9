// The first screen.
"use strict";
const BINS = 20;
const FIRST_FINDINGS = 5;

function drawSpread() {
  const groups = [...Map.groupBy(scored, (item) => item.verdict)].sort(([a], [b]) => a.rank - b.rank);
  const binned = (items) => items.reduce((bins, { score }) => (bins[Math.min(BINS - 1, Math.max(0, Math.floor(score * BINS)))]++, bins), Array(BINS).fill(0));
  const range = (bin) => (bin ? `${decimal(bin / BINS)} to ` : "below ") + decimal((bin + 1) / BINS);
  const ends = { 0: "0 chance", 1: "perfect 1" };
  drawChart(byId("spread"), "A histogram of the class scores. The class table holds the same figures.", () => ({
    grid: { top: 26, left: 0, right: 4, bottom: 26 },
    tooltip: { trigger: "axis" },
    xAxis: [
      { data: Array.from({ length: BINS }, (_, bin) => range(bin)), show: false },
      {
        type: "value", min: 0, max: 1, interval: 0.5, position: "bottom", splitLine: { show: false }, axisPointer: { show: false },
        axisLabel: { formatter: (value) => ends[value] ?? value, alignMinLabel: "left", alignMaxLabel: "right" },
      },
    ],
    yAxis: { name: "classes", nameGap: 10, minInterval: 1, splitNumber: 3 },
    series: groups.map(([{ name, slug }, items]) => ({ type: "bar", stack: "all", barCategoryGap: "12%", name, color: colour(slug), data: binned(items) })),
  }));
}

function drawTally() {
  const groups = [...Map.groupBy(classes, (item) => item.verdict)].sort(([a], [b]) => a.rank - b.rank);
  const links = (wanted) => groups.filter(([, [first]]) => Boolean(first.detail) === wanted).map(([verdict, items]) =>
    el("a", { href: hashOf({ classes: true, verdict: verdict.slug }) }, verdictBadge(verdict, `${count(items.length)} ${verdict.name}`)));
  fill(byId("tally"), el("p", {}, links(true).reverse()), links(false).length > 0 && el("p", { class: "soft" }, "Not scored:", links(false)));
}

function kindsTable() {
  const rows = [...Map.groupBy(claims, ({ sort }) => sort)].map(([kind, group]) => [
    el("a", { href: hashOf({ review: true, kind }) }, group[0].title), ...[true, false].map((wanted) => count(group.filter(({ likely }) => likely === wanted).length)),
  ]);
  return rows.length > 0 && table([["Found"], ["Likely", "number"], ["Leads", "number"]], rows);
}

function drawLevels() {
  drawChart(byId("levels"), `Mean score by level: ${DATA.levels.map(({ score }) => score ?? "none").join(", ")}.`, () => ({
    grid: { top: 26, left: 0, right: 8, bottom: 44 },
    tooltip: { trigger: "axis" },
    xAxis: {
      data: DATA.levels.map(({ level, classes_scored }) => `level ${level}\n${counted(classes_scored, "class", "classes")}`),
      axisLabel: { lineHeight: 16 },
    },
    yAxis: { name: "score", max: 1 },
    series: [{ type: "line", name: "mean score", symbolSize: 8, color: colour("consistent"), data: DATA.levels.map(({ score }) => score) }],
  }));
}

/** The most pressing of each kind in turn, and one for a class or instance, so that none crowds out the rest. */
function fixFirst() {
  const [taken, seen, ranked] = [new Map(), new Set(), []];
  for (const found of findings) {
    const about = [found.item, found.instance].filter(Boolean);
    if (!(found.sort ? found.likely && !decisionOn(found).decision : isWarning(found)) || about.some((term) => seen.has(term))) continue;
    about.forEach((term) => seen.add(term));
    const turn = taken.get(kindOf(found)) ?? 0;
    taken.set(kindOf(found), turn + 1);
    // A remark on a rule asks for no edit, so it waits behind those that do.
    ranked.push([found.level === "ERROR" ? turn - 1 : turn + FIRST_FINDINGS * !found.sort, found]);
  }
  return ranked.sort(([a], [b]) => a - b).slice(0, FIRST_FINDINGS).map(([, found]) => found);
}

/** A finding in a list. A suspect or a proposal leads to its review. */
function briefly(found) {
  if (!found.sort) return remarkItem(found);
  return el("li", {},
    el("div", {}, claimTag(found, `, ${chance(found)}`), " ", el("a", { class: "claim", href: reviewLink(found) }, sentence(found, inBold)), " ", decidedTag(found)),
    el("div", { class: "why" }, listed(grounds(found), "; ")));
}

let hasCharts = false;
function drawOverview() {
  const first = fixFirst();
  const [likely, unlikely] = [true, false].map((wanted) => claims.filter((claim) => claim.likely === wanted && !decisionOn(claim).decision).length);
  const warnings = findings.filter((found) => isWarning(found) && !isQuiet(found)).length;
  fill(byId("first-list"),
    first.length ? leads(first, briefly) : el("p", {}, claims.some((claim) => claim.likely) ? "All that is likely has been decided." : "Nothing is likely to be wrong or missing.", unlikely > 0 && " What is left are leads, which are more often wrong than right."),
    !first.length && kindsTable(),
    el("p", { class: "actions" },
      likely + unlikely > 0 && el("a", { class: "button primary", href: "#review" }, likely ? `Review all ${count(likely)}` : `Look through ${counted(unlikely, "lead")}`),
      findings.length > 0 && el("a", { href: "#findings" }, `All findings${warnings ? ` (${counted(warnings, "warning")})` : ""}`)));
  if (hasCharts) return;
  hasCharts = true;
  if (byId("spread")) drawSpread();
  if (byId("levels")) drawLevels();
  if (!scored.length && first.length) byId("tally").before(kindsTable() || "");
  drawTally();
  fill(byId("glossary"), VERDICTS.map((verdict) => [el("dt", {}, verdictBadge(verdict)), el("dd", {}, verdict.meaning)]));
}
