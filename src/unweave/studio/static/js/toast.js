// Short messages, and every refusal that no view handles itself.

import { Refusal } from "./api.js";
import { byId, fill, h, iconButton } from "./dom.js";
import { withCode } from "./words.js";

let timer;

export function toast(message, failed = false) {
  const element = byId("toast");
  const close = () => element.togglePopover(false);
  close(); // shown again, it comes above an open dialog
  fill(element, h("span", {}, withCode(message)), iconButton("×", "Dismiss", close));
  element.classList.toggle("failed", failed);
  element.showPopover();
  clearTimeout(timer);
  timer = setTimeout(close, failed ? 15_000 : 5_000);
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, true);
});
