// The glass over the frame takes every pointer event, so the page itself never gets a click or the focus.

import { caretAt, rangeBetween, targetAt } from "./aim.js";
import { byId } from "./dom.js";
import { outline, repaint } from "./paint.js";
import { pageDocument } from "./picture.js";

const DRAG_PIXELS = 5;
const LINE_PIXELS = 20;
const glass = byId("glass");

function pointOf(event) {
  const box = glass.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** `choose(target, {point, dragged, event})` gets each click's or drag's element or range, or null. */
export function listenToPointer(choose) {
  let press = null;
  const dragOf = (point) => {
    const caret = caretAt(...point);
    const far = Math.hypot(point[0] - press.point[0], point[1] - press.point[1]) > DRAG_PIXELS;
    const range = far && caret && press.caret && rangeBetween(press.caret, caret);
    return range && range.toString().trim() ? range : null;
  };
  glass.onpointerdown = (event) => {
    if (event.button !== 0) return;
    glass.setPointerCapture(event.pointerId);
    press = { point: pointOf(event), caret: caretAt(...pointOf(event)) };
  };
  glass.onpointermove = (event) => outline("hover", (press && dragOf(pointOf(event))) ?? targetAt(...pointOf(event)));
  glass.onpointerleave = () => outline("hover", null);
  glass.onpointerup = (event) => {
    if (!press) return;
    const point = pointOf(event);
    const drag = dragOf(point);
    press = null;
    outline("hover", null);
    choose(drag ?? targetAt(...point), { point, dragged: Boolean(drag), event });
  };
  glass.addEventListener("wheel", forwardWheel, { passive: false });
}

function forwardWheel(event) {
  if (event.ctrlKey) return;
  event.preventDefault();
  const unit = event.deltaMode ? LINE_PIXELS : 1;
  scrollPage(event.deltaX * unit, event.deltaY * unit, pageDocument().elementFromPoint(...pointOf(event)));
}

/** Scroll the innermost part around `element` that can move, or else the page. */
export function scrollPage(x, y, element) {
  const view = pageDocument().defaultView;
  outline("hover", null);
  repaint();
  for (; element; element = element.parentElement) {
    if (!/auto|scroll/.test(view.getComputedStyle(element).overflow)) continue;
    const before = Math.abs(x) > Math.abs(y) ? "scrollLeft" : "scrollTop";
    const was = element[before];
    element.scrollBy(x, y);
    if (element[before] !== was) return;
  }
  view.scrollBy(x, y);
}
