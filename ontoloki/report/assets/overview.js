// The first screen, the list of findings and the glossary.
"use strict";
const BINS = 20;
const FIRST_LEADS = 5;

function drawSpread() {
  const bins = [CONSISTENT, PARTLY_CONSISTENT, TOO_WEAK, NO_PATTERN].map(() => Array(BINS).fill(0));
  for (const { verdict, score } of scored) bins[verdict][Math.min(BINS - 1, Math.max(0, Math.floor(score * BINS)))]++;
  const range = (bin) => (bin ? `${decimal(bin / BINS)} to ` : "below ") + decimal((bin + 1) / BINS);
  const ends = { 0: "0 chance", 1: "perfect 1" };
  drawChart(byId("spread"), "A histogram of the class scores. The class table holds the same figures.", () => ({
    color: [colour("consistent"), colour("partly"), "#8a6a1a", colour("none")],
    grid: { top: 26, left: 0, right: 4, bottom: 26 },
    tooltip: { trigger: "axis", confine: true },
    xAxis: [
      { data: bins[0].map((_, bin) => range(bin)), show: false },
      {
        type: "value", min: 0, max: 1, interval: 0.5, position: "bottom", splitLine: { show: false }, axisPointer: { show: false },
        axisLabel: { formatter: (value) => ends[value] ?? value, alignMinLabel: "left", alignMaxLabel: "right" },
      },
    ],
    yAxis: { name: "classes", nameGap: 10, minInterval: 1, splitNumber: 3 },
    series: bins.map((data, verdict) => ({ type: "bar", stack: "all", barCategoryGap: "12%", name: VERDICTS[verdict], data })),
  }));
}

function drawTally() {
  const totals = VERDICTS.map(() => 0);
  for (const item of classes) totals[item.verdict]++;
  const links = totals.map((total, verdict) => {
    const click = () => filterClasses({ verdict });
    return total > 0 && el("a", { href: "#classes", click }, verdictBadge(verdict, `${count(total)} ${VERDICTS[verdict]}`));
  });
  const unscored = links.splice(NO_PATTERN + 1).filter(Boolean);
  fill(byId("tally"), el("p", {}, links.reverse()), unscored.length > 0 && el("p", { class: "soft" }, "Not scored:", unscored));
  byId("verdict").append(...totals.flatMap((total, value) => (total ? el("option", { value }, `${VERDICTS[value]} (${count(total)})`) : [])));
}

/** The most pressing finding of each kind in turn, and one for a class or instance, so that none crowds out the rest. */
function fixFirst() {
  const pressing = findings.filter(({ level, name }) => level !== "INFO" || name === "proposed_definition");
  // Among subclasses, having no pattern is the norm.
  const lesser = ["same_members", "confusable_siblings", UNIT !== "subclasses" && "no_pattern"];
  const taken = DATA.rules.map(() => 0);
  const seen = new Set();
  const ranked = [];
  for (const found of [...pressing, ...findings.filter(({ name }) => lesser.includes(name))]) {
    const about = [found.item, found.suspect?.instance ?? found.item];
    if (about.some((term) => seen.has(term))) continue;
    about.forEach((term) => seen.add(term));
    ranked.push([taken[found.rule]++ + FIRST_LEADS * lesser.includes(found.name), found]);
  }
  return ranked.sort(([a], [b]) => a - b).slice(0, FIRST_LEADS).map(([, found]) => found);
}

function drawFindings() {
  const first = fixFirst();
  const warnings = DATA.rules.reduce((sum, { level, total }) => sum + (level === "INFO" ? 0 : total), 0);
  fill(byId("first-list"),
    first.length ? leads(first) : el("p", {}, "Nothing stands out. No membership is likely to be wrong, and no class needs a second look."),
    findings.length > 0 && el("a", { href: "#findings" }, `See all findings${warnings ? ` (${counted(warnings, "warning")})` : ""}`));
  const choice = byId("finding-rule");
  fill(choice, DATA.rules.map(({ level, title, total }, value) => el("option", { value }, `${level}: ${title} (${count(total)})`)));
  choice.hidden = !findings.length;
  choice.onchange = () => fill(byId("finding-list"), paged("", findings.filter(({ rule }) => rule === +choice.value), 8, leads));
  choice.onchange();
}

function drawLevels() {
  drawChart(byId("levels"), `Mean score by level: ${DATA.levels.map(({ score }) => score ?? "none").join(", ")}.`, () => ({
    grid: { top: 26, left: 0, right: 8, bottom: 44 },
    tooltip: { trigger: "axis", confine: true },
    xAxis: {
      data: DATA.levels.map(({ level, classes_scored }) => `level ${level}\n${counted(classes_scored, "class", "classes")}`),
      axisLabel: { lineHeight: 16 },
    },
    yAxis: { name: "score", max: 1 },
    series: [{ type: "line", name: "mean score", symbolSize: 8, data: DATA.levels.map(({ score }) => score) }],
  }));
}

function drawOverview() {
  drawSpread();
  drawTally();
  drawFindings();
  if (byId("levels")) drawLevels();
  fill(byId("glossary"), MEANINGS.map((meaning, verdict) => [el("dt", {}, verdictBadge(verdict)), el("dd", {}, meaning)]));
}
