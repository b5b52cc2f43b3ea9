// The controls around the page: paging and looks above it, and the checking steps beside it.

import { edit, openNextToCheck, turnPage } from "./actions.js";
import { button, byId, fill, h, iconButton, select } from "./dom.js";
import { state, update, watch } from "./store.js";
import { count, fileName } from "./words.js";

const LOOKS = [
  ["saved", "Page as saved"],
  ["plain", "Plain, with hidden text"],
  ["outside", "With the site's styles and images (online)"],
  ["source", "Source"],
];
const METHODS = {
  auto: "Automatic",
  selector: "Selectors",
  delimiters: "Delimiters (WIEN)",
  yebra: "Conditions (Yebra)",
  vote: "Votes (LODIE)",
  forest: "Random forest",
};

export const acceptPage = () => state.project.learned && edit({ type: "accept" });
export const toggleSuggestions = () => update({ suggesting: !state.suggesting });

function drawToolbar() {
  const { page, project } = state;
  if (!page) return;
  fill(
    byId("toolbar"),
    iconButton("‹", "Previous page", () => turnPage("previous")),
    iconButton("›", "Following page", () => turnPage("following")),
    h("b.page-name", { title: page.url ?? page.name }, fileName(page.name)),
    h("span.muted.grow", {}, `${(page.number + 1).toLocaleString("en")} of ${project.pages.toLocaleString("en")}`),
    h(
      "button",
      {
        onclick: toggleSuggestions,
        "aria-pressed": state.suggesting,
        title: "Light up dates, prices and the like (S)",
      },
      "Suggest values",
    ),
    select("Look", LOOKS, state.look, (look) => update({ look })),
  );
}

function drawSteps() {
  const { fields, learned, labelled, method, methods } = state.project;
  const options = methods.map((name) => [name, METHODS[name] ?? name]);
  const steps = [
    button("", "All correct", acceptPage, "Accept every value on this page (A)"),
    button("primary", "Next page to check", openNextToCheck, "Go where the rules are least sure (N)"),
  ];
  for (const step of steps) step.disabled = !learned;
  const chooser = select("Method", options, method, (name) => edit({ type: "method", method: name }));
  fill(
    byId("steps"),
    fields.length > 0 && [
      h("div.actions", {}, steps),
      h("div.actions.spread.muted", {}, `${count(labelled, "page")} labelled`, h("label", {}, "Method", chooser)),
    ],
  );
}

export function startControls() {
  watch(["page", "look", "suggesting"], drawToolbar);
  watch(["project"], drawSteps);
}
