// Starting from knowledge: open a knowledge base, pick a class and its properties, choose sites, and run.

import { refresh } from "./actions.js";
import { call, upload } from "./api.js";
import { form, reporting } from "./dialog.js";
import { bar, button, byId, fill, h, iconButton } from "./dom.js";
import { graph } from "./graph.js";
import { state, update, watch } from "./store.js";
import { count } from "./words.js";

/** The server's answer: the source's name and classes, and the last run's choices and outcome. */
let base = null;
let open = null;
let picked = new Set();
const leftOut = new Set();
const progress = h("div.stack");

function take(answer) {
  base = answer.classes ? answer : null;
  open = base?.classes.find(({ iri }) => iri === base.kind) ?? base?.classes[0];
  picked = new Set(base?.properties);
  draw(answer.problem);
}

function opener(trouble) {
  const status = h("p.muted", { role: "status" });
  const problem = h("p.problem", { role: "alert" }, trouble);
  const opening = async (request) => {
    fill(status, "Reading it…");
    take(await request.finally(() => fill(status)));
    await refresh();
  };
  const file = h("input", { type: "file", "aria-label": "Choose a knowledge base" });
  file.onchange = () =>
    reporting(problem, () => opening(upload("knowledge/upload", file.files[0].name, file.files[0])));
  const url = h("input", { type: "url", required: true, placeholder: "https://…/sparql", "aria-label": "Endpoint" });
  return h(
    "div.panel.stack",
    {},
    h("h1", {}, "Start from what you already know"),
    h(
      "p",
      {},
      "Open a catalogue or a graph that knows some of the things on your pages. " +
        "unweave finds those on the pages and learns the rest, with no labelling.",
    ),
    h("label.choice", {}, file, h("b", {}, "Choose a file"), h("span", {}, "CSV, Excel, JSON Lines or RDF")),
    form(
      () => opening(call("knowledge/endpoint", { url: url.value })),
      h("h3", {}, "Or a SPARQL endpoint"),
      url,
      h("button", {}, "Open endpoint"),
    ),
    status,
    problem,
    base && button("link", `Back to ${base.name}`, () => draw()),
  );
}

function openClass(thing) {
  if (thing !== open) picked = new Set();
  open = thing;
  draw();
}

function toggle(property) {
  if (!picked.delete(property.iri)) picked.add(property.iri);
  draw();
}

function siteOption({ name, pages }) {
  const onchange = () => leftOut.delete(name) || leftOut.add(name);
  const box = h("input", { type: "checkbox", checked: !leftOut.has(name), onchange });
  return h("label.option", {}, box, h("span", {}, name), h("small", {}, count(pages, "page")));
}

async function run() {
  const sites = state.project.sites.map(({ name }) => name).filter((name) => !leftOut.has(name));
  await call("knowledge/run", { kind: open.iri, properties: [...picked], sites });
  await refresh();
}

function selection() {
  const properties = open.properties.filter(({ iri }) => picked.has(iri));
  const lines = properties.map((property) =>
    h(
      "li",
      {},
      h("span.grow", {}, property.name),
      iconButton("×", `Leave out ${property.name}`, () => toggle(property)),
    ),
  );
  const { sites } = state.project;
  return h(
    "aside.side.padded",
    {},
    h("h3", {}, "What to look for"),
    h("b", {}, open.name),
    lines.length
      ? h("ul.picked", {}, lines)
      : h("p.muted", {}, "All of its properties. Click some in the graph to take only those."),
    h("h3", {}, "On which sites"),
    sites.length
      ? h("div", {}, sites.map(siteOption))
      : h("p.muted", {}, "Add pages first. Each folder or host is a site."),
    form(run, h("button.primary", { disabled: !sites.length }, "Learn from knowledge")),
    progress,
  );
}

function drawProgress() {
  const { job, outcomes, fromKnowledge } = state.project;
  const running = job?.running && job.kind === "knowledge";
  const sites = outcomes.map(({ site, fields, problem }) =>
    h(
      "div",
      {},
      h("b", {}, site),
      problem ? h("p.problem", {}, problem) : h("p.muted", {}, `Learned ${fields.join(", ")}`),
    ),
  );
  const results = button("", "See the results", () => update({ origin: "knowledge", tab: "results" }));
  fill(progress, sites, running ? [h("p.muted", {}, job.words), bar(job.share)] : fromKnowledge && results);
}

function draw(trouble) {
  const view = byId("knowledge");
  if (!base) return fill(view, opener(trouble));
  const scrolled = view.querySelector(".canvas")?.scrollTop ?? 0;
  const other = button("", "Open another", () => fill(view, opener()));
  const head = h(
    "div.toolbar",
    {},
    h("b", {}, base.name),
    h("span.muted.grow", {}, "Choose what your pages are about, then its properties."),
    other,
  );
  const canvas = h("div.canvas", {}, graph(base.classes, open, picked, { openClass, toggle }));
  fill(view, h("section.main", {}, head, canvas), selection());
  canvas.scrollTop = scrolled;
  return drawProgress();
}

export function startKnowledge() {
  let asked = false;
  let sites = "";
  watch(["tab"], async () => {
    if (state.tab !== "knowledge" || asked) return;
    asked = true;
    fill(byId("knowledge"), h("p.panel.muted", {}, "Opening…"));
    take(await call("knowledge"));
  });
  watch(["project"], () => {
    const now = JSON.stringify(state.project.sites);
    if (base && now !== sites) draw();
    else drawProgress();
    sites = now;
  });
}
