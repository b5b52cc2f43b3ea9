// The source view, for values that the page does not show.

import { call } from "./api.js";
import { chooseInSource } from "./choosing.js";
import { byId, fill, h } from "./dom.js";

const CHUNK = 8000; // the browser lays out only the chunks in sight
const TOKENS = /(<\/?[a-zA-Z!][^\s<>]*|>)/;
let source = "";
let listing;

export async function drawSource(page) {
  source = await call("source", { page });
  listing = h("pre", { onpointerup: choose }, chunks());
  const status = h("span.muted", {}, "Drag over the characters of a value.");
  const find = h("input", { type: "search", placeholder: "Find in the source", "aria-label": "Find in the source" });
  let at = -1;
  const search = (from) => {
    at = findFrom(find.value, from);
    fill(status, at < 0 ? "Not found." : "Press Enter for the next one, then drag over the value.");
  };
  find.oninput = () => search(0);
  find.onkeydown = (event) => event.key === "Enter" && search(at + 1);
  fill(byId("source"), h("div.toolbar", {}, find, status), listing);
}

function chunks() {
  const made = [];
  for (let start = 0; start < source.length;) {
    const ahead = source.slice(start + CHUNK, start + 2 * CHUNK);
    const end = start + CHUNK + (ahead.indexOf("\n") + 1 || Math.max(ahead.search(/[<,]/), 0));
    const pieces = source.slice(start, end).split(TOKENS);
    made.push(
      h(
        "div",
        {},
        pieces.map((piece, number) => (number % 2 ? h("b", {}, piece) : piece)),
      ),
    );
    start = end;
  }
  return made;
}

function offsetOf(node, offset) {
  const before = document.createRange();
  before.setStart(listing, 0);
  before.setEnd(node, offset);
  return [...before.toString()].length;
}

function choose(event) {
  const selection = getSelection();
  const range = selection.rangeCount ? selection.getRangeAt(0) : null;
  if (!range?.toString().trim() || !listing.contains(range.commonAncestorContainer)) return;
  const span = [offsetOf(range.startContainer, range.startOffset), offsetOf(range.endContainer, range.endOffset)];
  chooseInSource({ source: span }, event);
}

function pointAt(offset) {
  const walker = document.createTreeWalker(listing, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && offset > walker.currentNode.length) offset -= walker.currentNode.length;
  return [walker.currentNode, offset];
}

function findFrom(words, from) {
  CSS.highlights?.delete("found");
  if (!words) return -1;
  const pattern = new RegExp(words.replace(/[^\w\s]/g, "\\$&"), "gi");
  pattern.lastIndex = from;
  const found = pattern.exec(source) ?? pattern.exec(source); // a miss starts again from the top
  if (!found) return -1;
  const range = document.createRange();
  range.setStart(...pointAt(found.index));
  range.setEnd(...pointAt(found.index + found[0].length));
  CSS.highlights?.set("found", new Highlight(range));
  range.endContainer.parentElement.scrollIntoView();
  listing.scrollBy(0, range.getBoundingClientRect().top - listing.getBoundingClientRect().top - 100);
  return found.index;
}
