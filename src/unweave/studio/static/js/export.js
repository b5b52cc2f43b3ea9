// Saving the data or the wrapper.

import { download } from "./api.js";
import { openDialog, reporting } from "./dialog.js";
import { fill, h } from "./dom.js";
import { state } from "./store.js";
import { toast } from "./toast.js";

const DATA = [
  ["csv", "CSV", "Opens in any spreadsheet"],
  ["xlsx", "Excel", "A workbook"],
  ["jsonl", "JSON Lines", "One record for each page"],
  ["sqlite", "SQLite", "A database file"],
];
const FACTS = ["ttl", "Facts", "Turtle, in the knowledge base's own vocabulary"];

export function openExport() {
  const { name, learned, fromKnowledge } = state.project;
  const origin =
    !learned || (fromKnowledge && state.tab !== "label" && state.origin === "knowledge") ? "knowledge" : "labels";
  const problem = h("p.problem", { role: "alert" });
  const status = h("p.muted", { role: "status" });
  const choice = ([format, title, words], file = `${name}.${format}`) => {
    const save = async () => {
      fill(status, "Reading every page…");
      const notice = await download("export", { origin, format }, file).finally(() => fill(status));
      dialog.close();
      if (notice) toast(notice);
    };
    return h("button.choice", { onclick: () => reporting(problem, save) }, h("b", {}, title), h("span", {}, words));
  };
  const wrapper =
    origin === "labels"
      ? choice(["wrapper", "Wrapper", "The learned rules, to run on more pages with unweave extract"], `${name}.json`)
      : choice(
          ["wrappers", "Wrappers", "Each site's rules in a zip file, to run with unweave extract"],
          `${name}-wrappers.zip`,
        );
  const data = [...DATA, ...(origin === "knowledge" ? [FACTS] : [])].map((entry) => choice(entry));
  const content = [
    h("h3", {}, "The data of all pages"),
    h("div.choices", {}, data),
    h("h3", {}, "The scraper"),
    wrapper,
  ];
  const dialog = openDialog("Export", h("div.stack", {}, content, status, problem));
}
