// What a point in the picture stands for: an element, or one line of an element that holds several.

import { elementAround, isRange, pageDocument } from "./picture.js";

export function caretAt(x, y) {
  const doc = pageDocument();
  if (doc.caretPositionFromPoint) {
    const caret = doc.caretPositionFromPoint(x, y);
    return caret && { node: caret.offsetNode, offset: caret.offset };
  }
  const range = doc.caretRangeFromPoint(x, y);
  return range && { node: range.startContainer, offset: range.startOffset };
}

export const covers = (box, x, y) => x >= box.left - 2 && x <= box.right + 2 && y >= box.top - 2 && y <= box.bottom + 2;

export function rangeBetween(from, to) {
  const range = pageDocument().createRange();
  range.setStart(from.node, from.offset);
  range.setEnd(to.node, to.offset);
  if (range.collapsed) range.setEnd(from.node, from.offset); // a drag backwards
  return range;
}

export function textAt(x, y) {
  const node = caretAt(x, y)?.node;
  if (node?.nodeType !== Node.TEXT_NODE) return false;
  const range = pageDocument().createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()].some((box) => covers(box, x, y));
}

export function targetAt(x, y) {
  const top = pageDocument().elementFromPoint(x, y);
  if (!top || top.localName === "img") return top;
  const caret = caretAt(x, y);
  if (caret?.node.nodeType === Node.TEXT_NODE && caret.node.data.trim()) {
    const line = lineAround(caret);
    const near = [...line.getClientRects()].some((box) => covers(box, x, y));
    if (near || top === line) return line;
  }
  const small = !top.querySelector("p, div, li, tr, br") && !top.matches("html, body");
  return small && (top.textContent.trim() || top.closest("a[href]")) ? top : null;
}

function endsLine(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return false;
  const { display } = pageDocument().defaultView.getComputedStyle(node);
  const isLabel = /[:：]\s*$/.test(node.textContent);
  return node.localName === "br" || isLabel || !(display.startsWith("inline") || display === "none");
}

function lineAround({ node, offset }) {
  const range = pageDocument().createRange();
  if (node.parentElement.closest("pre") && node.data.trim().includes("\n")) {
    const end = node.data.indexOf("\n", offset);
    range.setStart(node, node.data.slice(0, offset).lastIndexOf("\n") + 1);
    range.setEnd(node, end < 0 ? node.length : end);
    return range;
  }
  let [first, last] = [node, node];
  while (first.previousSibling && !endsLine(first.previousSibling)) first = first.previousSibling;
  while (last.nextSibling && !endsLine(last.nextSibling)) last = last.nextSibling;
  if (!first.previousSibling && !last.nextSibling) return node.parentElement;
  range.setStartBefore(first);
  range.setEndAfter(last);
  return range;
}

/** The smallest element around a target that has more text. */
export function widen(target) {
  const length = (text) => text.replace(/\s/g, "").length;
  const own = length(isRange(target) ? target.toString() : target.textContent);
  let element = elementAround(target);
  while (element && length(element.textContent) <= own) element = element.parentElement;
  return element?.matches("html, body") ? null : element;
}

/** What can be read at a target, as `{words, attribute, target}`. */
export function readingsOf(target) {
  const element = elementAround(target);
  const only = (css) => (element.querySelectorAll(css).length === 1 ? element.querySelector(css) : null);
  const text = (isRange(target) ? target.toString() : target.textContent).trim();
  const readings = [
    { words: "Text", attribute: "", target: text && target },
    { words: "Image address", attribute: "src", target: element.closest("img") ?? (!isRange(target) && only("img")) },
    {
      words: "Link address",
      attribute: "href",
      target: element.closest("a[href]") ?? (!isRange(target) && only("a[href]")),
    },
  ];
  return readings.filter((reading) => reading.target);
}
