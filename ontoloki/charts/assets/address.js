// The address holds the view, its search, filters and sort. The history entry holds the rest of the place.
"use strict";
const address = () => new URLSearchParams(location.hash.slice(1));
const remember = (changes) => history.replaceState({ ...history.state, ...changes }, "");
let redraw;

/** As in `#classes&sort=score`. A part that is true has no value, and an empty one is left out. */
function hashOf(parts) {
  const encoded = (value) => encodeURIComponent(value).replaceAll("%3A", ":").replaceAll("%2F", "/");
  const given = Object.entries(parts).filter(([, value]) => value);
  return `#${given.map(([name, value]) => (value === true ? name : `${name}=${encoded(value)}`)).join("&")}`;
}

const amended = (changes) => hashOf({ ...Object.fromEntries([...address()].map(([name, value]) => [name, value || true])), ...changes });

/** Change parts of the address, and stay on the spot. A `step` is something that Back undoes. */
function amend(changes, { step = true } = {}) {
  const focused = document.activeElement.id;
  notePlace();
  history[step ? "pushState" : "replaceState"]({ ...history.state, link: -1 }, "", amended(changes));
  redraw();
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

const linksInView = () => [...document.querySelectorAll("main a")].filter((link) => !link.closest("[hidden]"));
const notePlace = () => remember({ top: scrollY, link: linksInView().indexOf(document.activeElement) });

function returnToPlace() {
  scrollTo(0, history.state?.top ?? 0);
  linksInView()[history.state?.link]?.focus({ preventScroll: true });
}

/** Calls `draw` now and whenever the address changes. Each control with a name is a part of the address. */
function followAddress(draw, arrived = () => {}) {
  redraw = () => {
    const parts = address();
    draw(parts);
    for (const control of document.querySelectorAll("input[name], select[name]")) {
      const value = parts.get(control.name) ?? "";
      if (control.value !== value) control.value = value;
    }
  };
  function arrive() {
    redraw();
    arrived();
    returnToPlace();
  }
  let scrolling;
  history.scrollRestoration = "manual";
  addEventListener("popstate", arrive);
  addEventListener("click", ({ target }) => target.closest("a") && notePlace(), true);
  addEventListener("beforeunload", notePlace);
  addEventListener("scroll", () => {
    clearTimeout(scrolling);
    scrolling = setTimeout(notePlace, 150);
  });
  // A search is one step, however many letters it has.
  addEventListener("input", ({ target }) => target.name && amend({ [target.name]: target.value }, { step: target.type !== "search" || !address().get(target.name) }));
  arrive();
}
