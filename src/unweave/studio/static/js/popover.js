// The small panel that opens beside a click.

import { byId, fill } from "./dom.js";
import { outline } from "./paint.js";

const MARGIN = 12;
const popover = byId("popover");

export function showPopover({ clientX, clientY }, ...content) {
  fill(popover, content).hidden = false;
  const below = clientY + 18;
  const fitsBelow = below + popover.offsetHeight + MARGIN < innerHeight;
  const top = fitsBelow ? below : clientY - 18 - popover.offsetHeight;
  popover.style.left = `${Math.max(MARGIN, Math.min(clientX - 40, innerWidth - popover.offsetWidth - MARGIN))}px`;
  popover.style.top = `${Math.max(MARGIN, top)}px`;
  popover.querySelector("input[type=text]")?.select();
}

/** True if it was open. */
export function closePopover() {
  const open = !popover.hidden;
  fill(popover).hidden = true;
  outline("chosen", null);
  return open;
}

addEventListener("pointerdown", (event) => popover.contains(event.target) || closePopover(), true);
