// The results view: search, facets and field health beside the whole table.

import { bar, button, byId, emptyState, fill, h, select } from "./dom.js";
import { state, update, watch } from "./store.js";
import { Table } from "./table.js";
import { colourOf } from "./words.js";

const ORIGINS = [
  ["labels", "From your labels"],
  ["knowledge", "From knowledge"],
];
const UNFILTERED = { search: "", filters: {}, sort: null, per: null };

const side = h("aside.side.padded");
const summary = h("span.muted.grow");
const choosers = h("span.actions");
const nothing = h("div");
const search = h("input", { type: "search", placeholder: "Search the results", "aria-label": "Search the results" });
const table = new Table({ origin: "labels", facets: true, ...UNFILTERED }, drawAround);
const layout = [side, h("section.main", {}, h("div.toolbar", {}, search, summary, choosers), table.element, nothing)];
search.oninput = () => table.load({ search: search.value });

function health({ name, status, fill: share, evidence, colour }) {
  return h(
    `div.health.${colourOf({ colour })}`,
    { title: evidence.join("\n") },
    h(
      "div.actions.spread",
      {},
      h("span.dotted", {}, name),
      h(`small.${status}`, {}, `${Math.round(share * 100)}% filled · ${status}`),
    ),
    bar(share, status),
    status !== "healthy" && evidence.map((words) => h("small", {}, words)),
  );
}

function facet({ key, name, values }) {
  const chosen = table.query.filters[key] ?? [];
  const toggle = (value) => {
    const next = chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value];
    return table.load({ filters: { ...table.query.filters, [key]: next } });
  };
  const options = values.map(([value, lines]) =>
    h(
      "label.option",
      { title: value },
      h("input", { type: "checkbox", checked: chosen.includes(value), onchange: () => toggle(value) }),
      h(`span.${key === "status" ? `fact.${value}` : ""}`, {}, value || "(empty)"),
      h("small", {}, lines.toLocaleString("en")),
    ),
  );
  return h("fieldset", {}, h("legend", {}, name), options);
}

function clearFilters() {
  search.value = "";
  return table.load({ search: "", filters: {} });
}

function drawAround(answer) {
  fill(summary, table.summary());
  const origins =
    state.project.fromKnowledge &&
    state.project.learned &&
    select("Origin", ORIGINS, state.origin, (origin) => update({ origin }));
  if (!choosers.contains(document.activeElement)) fill(choosers, table.unitChooser(), origins);
  const facets = answer.facets.map(facet);
  fill(
    side,
    h("h3", {}, "Field health"),
    answer.health.map(health),
    facets.length > 0 && h("h3", {}, "Filter"),
    facets,
  );
  const none = answer.total === 0 && answer.done === answer.pages;
  fill(
    nothing,
    none &&
      emptyState("No matches", "No result has all of that.", button("", "Clear search and filters", clearFilters)),
  );
}

let asked = "";

function draw() {
  if (state.tab !== "results") return;
  const { learned, fromKnowledge, fields } = state.project;
  if (!learned && !fromKnowledge) {
    const start = button("primary", "Start labelling", () => update({ tab: "label" }));
    fill(
      byId("results"),
      emptyState("No results yet", "Click a value on a page, and every page's data appears here.", start),
    );
    return;
  }
  state.origin = !learned ? "knowledge" : !fromKnowledge ? "labels" : state.origin;
  if (!side.isConnected) fill(byId("results"), layout);
  const now = JSON.stringify([state.origin, fields.map((field) => field.path)]);
  if (now !== asked) search.value = "";
  table.load(now === asked ? {} : { origin: state.origin, ...UNFILTERED });
  asked = now;
}

export const startResults = () => watch(["tab", "project", "origin"], draw);
