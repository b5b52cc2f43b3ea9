// Starts the views, and draws the bar above them.

import { refresh } from "./actions.js";
import { openAddPages, pageSources } from "./add-pages.js";
import { Refusal } from "./api.js";
import { chooseOnPage } from "./choosing.js";
import { startControls } from "./controls.js";
import { bar, byId, emptyState, fill, h } from "./dom.js";
import { openExport } from "./export.js";
import { startFields } from "./fields.js";
import { openKeys, redo, startKeys, undo } from "./keys.js";
import { startKnowledge } from "./knowledge.js";
import { listenToPointer } from "./pointer.js";
import { startPreview } from "./preview.js";
import { startResults } from "./results.js";
import { state, update, watch } from "./store.js";
import { toast } from "./toast.js";
import { startViewer } from "./viewer.js";
import { withCode } from "./words.js";

const tabs = document.querySelectorAll("[data-tab]");
let reportedJob = null;

function drawBar() {
  const { name, pages, canUndo, canRedo, learned, fromKnowledge, job } = state.project;
  const view = state.tab === "label" && !pages ? "welcome" : state.tab;
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== view;
  for (const tab of tabs) tab.setAttribute("aria-current", tab.dataset.tab === state.tab);
  document.title = `${name} · unweave studio`;
  fill(byId("project"), name);
  fill(byId("job"), job?.running && [job.words, job.share > 0 && bar(job.share)]);
  byId("undo").disabled = !canUndo;
  byId("redo").disabled = !canRedo;
  byId("export").disabled = !learned && !fromKnowledge;
  if (job && !job.running && job.problem && job.number !== reportedJob) {
    reportedJob = job.number;
    toast(job.problem, true);
  }
}

function welcome() {
  const words =
    "Add a few pages of the same kind from one site, such as product pages or search results. Then " +
    "click the values that you want.";
  return h("div.panel.stack", {}, h("h1", {}, "Turn web pages into a table"), h("p", {}, words), pageSources());
}

async function start() {
  try {
    await refresh();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    fill(document.body, h("main.centred", {}, emptyState("The studio cannot open", withCode(error.message))));
    return;
  }
  for (const tab of tabs) tab.onclick = () => update({ tab: tab.dataset.tab });
  const buttons = { undo, redo, help: openKeys, "add-pages": openAddPages, export: openExport };
  for (const [id, step] of Object.entries(buttons)) byId(id).onclick = step;
  startKeys();
  addEventListener("focus", refresh); // the examples may have been edited elsewhere
}

fill(byId("welcome"), welcome());
watch(["project", "tab"], drawBar);
for (const startView of [startFields, startControls, startViewer, startPreview, startResults, startKnowledge])
  startView();
listenToPointer(chooseOnPage);
start();
