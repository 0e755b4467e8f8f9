"use strict";
const byId = (id) => document.getElementById(id);
const count = new Intl.NumberFormat("en").format;
const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;

/** An element. Strings become text nodes, so that no label is ever read as markup. */
function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

/** The browser's storage, which a private window or a strict setting may refuse. */
const storage = {
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(`ontoloki ${key}`));
    } catch {
      return null;
    }
  },
  write(key, value) {
    try {
      localStorage.setItem(`ontoloki ${key}`, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
};

/** Whether a text holds every word that was typed, in any order and letter case. */
function matcher(typed) {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.includes(word));
}
