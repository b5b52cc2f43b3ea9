// Discover: a proposed table, whose columns the user renames and prunes.

import { edit } from "./actions.js";
import { call } from "./api.js";
import { form, openDialog, reporting } from "./dialog.js";
import { button, fill, h, select } from "./dom.js";
import { state } from "./store.js";
import { revealContent } from "./viewer.js";
import { count, shorten } from "./words.js";

function columnEditor(column) {
  const name = h("input", { type: "text", value: column.name, required: true, "aria-label": `Name of ${column.name}` });
  const kept = h("input", { type: "checkbox", checked: true, "aria-label": `Keep ${column.name}` });
  const samples = h(
    "span.samples",
    {},
    column.samples.map((text) => h("span", { title: shorten(text, 500) }, text)),
  );
  kept.onchange = () => (name.disabled = !kept.checked);
  return { column, name, kept, element: h("div.proposed", {}, kept, name, samples) };
}

function proposalView(proposal, propose, close) {
  const editors = proposal.columns.map(columnEditor);
  const keep = async () => {
    const chosen = editors.filter(({ kept }) => kept.checked);
    await edit({ type: "keep", columns: chosen.map(({ column, name }) => [column.path, name.value.trim()]) });
    close();
    revealContent();
  };
  const keepAll = (checked) => () => {
    for (const { kept, name } of editors) [kept.checked, name.disabled] = [checked, !checked];
  };
  const options = [
    ["0", "Best guess"],
    ...proposal.lists.map(({ number, rows, sample }) => [`${number}`, `${count(rows, "row")}: ${shorten(sample, 50)}`]),
    ["-1", "One record for each page"],
  ];
  const found = proposal.rows ? `${count(proposal.rows, "row")} on` : "One record on each of";
  return form(
    keep,
    h(
      "div.actions.spread",
      {},
      h("p", {}, `${found} ${count(proposal.pages, "page")}. Rename the columns that you want, and untick the others.`),
      select("What to take", options, `${proposal.pick}`, (pick) => propose(Number(pick))),
    ),
    h(
      "div.proposal",
      {},
      editors.map(({ element }) => element),
    ),
    h(
      "div.actions.spread",
      {},
      h("span.actions", {}, button("link", "Tick all", keepAll(true)), button("link", "Tick none", keepAll(false))),
      h("button.primary", {}, "Keep these columns"),
    ),
  );
}

export function openDiscover() {
  const body = h("div");
  const status = h("p.muted", { role: "status" });
  const problem = h("p.problem", { role: "alert" });
  const dialog = openDialog("Discover", [body, status, problem], "large");
  const propose = (pick) =>
    reporting(problem, async () => {
      fill(status, "Comparing the pages…");
      const proposal = await call("discover", { page: state.page.name, pick }).finally(() => fill(status));
      fill(
        body,
        proposalView(proposal, propose, () => dialog.close()),
      );
    });
  return propose(0);
}
