// The page's scripts wait for its data, which a large page has compressed.
"use strict";
let DATA;

async function unpack(base64) {
  let bytes = Uint8Array.fromBase64?.(base64);
  if (!bytes) {
    const letters = atob(base64);
    bytes = new Uint8Array(letters.length);
    for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  }
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function start(data) {
  DATA = data;
  for (const { text } of document.querySelectorAll("script.waiting")) document.body.append(Object.assign(document.createElement("script"), { text }));
}

{
  const { type, text } = document.getElementById("data");
  if (type === "application/json") start(JSON.parse(text));
  else unpack(text).then(start);
}
