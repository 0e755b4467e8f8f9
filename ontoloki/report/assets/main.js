// The address decides the view, so that links can be shared and the Back button works.
"use strict";
const REPORT_TITLE = document.title;
const VIEWS = { search: drawSearch, term: drawTerm, review: drawReview, hierarchy: drawHierarchy, classes: drawClasses, findings: drawFindings, input: () => "Input", overview: drawOverview };
// An element with the very name of a view would make the browser scroll to it.
const viewNamed = (name) => byId(`${name}-view`);
let shownView = null;

function drawTerm(parts) {
  const curie = parts.get("class") ?? parts.get("term");
  const term = byCurie.get(curie);
  const unknown = () => el("h1", { tabindex: -1 }, details ? `This report has no ${curie}` : "Loading…");
  fill(byId("term-view"), term ? (term.children ? classView : termView)(term) : unknown());
  return term?.label;
}

function route(parts) {
  const view = parts.has("class") && !parts.has("search") ? "term" : Object.keys(VIEWS).find((name) => parts.has(name)) ?? "overview";
  for (const name in VIEWS) viewNamed(name).hidden = name !== view;
  for (const link of document.querySelectorAll("header nav a")) link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  if (view !== shownView) scrollTo(0, 0);
  shownView = view;
  const title = VIEWS[view](parts);
  document.title = title ? `${title} · ${REPORT_TITLE}` : REPORT_TITLE;
  drawProgress();
}

const focusHeading = () => shownView !== "search" && viewNamed(shownView).querySelector("h1").focus({ preventScroll: true });
followAddress(route, focusHeading);
matchMedia("(max-width: 860px)").addEventListener("change", redraw);

const openedAt = history.state;
// The overview needs no details, so it is painted first.
const detailsLoaded = new Promise((go) => setTimeout(go, shownView === "overview" ? 100 : 0)).then(loadDetails).then(() => {
  const { activeElement } = document;
  if (["overview", "hierarchy", "input"].includes(shownView) || activeElement.matches(".decide input")) return;
  redraw();
  if (!activeElement.isConnected) focusHeading();
  // The view was too short to go back to where it was left.
  if (openedAt?.top > scrollY) scrollTo(0, openedAt.top);
});
