// A table of results that follows the server as it fills. The live preview and the results view each have one.

import { openPage } from "./actions.js";
import { call } from "./api.js";
import { button, fill, h, select } from "./dom.js";
import { state, update } from "./store.js";
import { colourOf, count, dotted, fileName, shorten } from "./words.js";

const POLL_MS = 300;
const LINES_A_STEP = 50;

async function visit(page, focus) {
  await openPage(page, focus);
  update({ tab: "label", look: state.look === "source" ? "saved" : state.look });
}

export class Table {
  /** `changed(answer)` is called whenever the table has been drawn. */
  constructor(query, changed) {
    this.query = { ...query, limit: LINES_A_STEP };
    this.changed = changed;
    this.element = h("div.sheet");
    this.asked = 0;
  }

  async load(changes = {}) {
    Object.assign(this.query, changes);
    const asked = ++this.asked;
    clearTimeout(this.poll);
    const answer = await call("table", { query: this.query });
    if (asked !== this.asked) return;
    this.answer = answer;
    this.draw();
    this.changed(answer);
    if (answer.done < answer.pages && this.element.parentElement?.checkVisibility())
      this.poll = setTimeout(() => this.load(), POLL_MS);
  }

  draw() {
    const { columns, lines, total } = this.answer;
    const drawn = JSON.stringify([columns, lines, this.query, total > lines.length, state.page?.name]);
    if (drawn === this.drawn) return; // a poll that changes nothing leaves the pointer's cell in place
    this.drawn = drawn;
    this.element.style.setProperty("--columns", Math.max(columns.length, 1));
    const head = h(
      "tr",
      {},
      this.heading("Page", -1, ""),
      columns.map((column, number) => this.heading(column.name, number, colourOf(column))),
    );
    const more = button("link", "Show more", () => this.load({ limit: this.query.limit + 4 * LINES_A_STEP }));
    fill(
      this.element,
      h(
        "table",
        {},
        h("thead", {}, head),
        h(
          "tbody",
          {},
          lines.map((line) => this.line(line)),
        ),
      ),
      total > lines.length && h("p.more", {}, more),
    );
  }

  heading(name, column, colour) {
    const { sort, descending } = this.query;
    const order = sort !== column ? "none" : descending ? "descending" : "ascending";
    const next =
      order === "descending" ? { sort: null, descending: false } : { sort: column, descending: sort === column };
    return h(
      `th.${colour}`,
      { "aria-sort": order },
      button("", name, () => this.load(next), "Sort"),
    );
  }

  line(line) {
    const page = h(
      "th",
      { scope: "row" },
      button("", fileName(line.page), () => visit(line.page), line.page),
      line.labelled && h("small", {}, "labelled"),
    );
    const cells = line.problem
      ? h("td.muted", { colSpan: this.answer.columns.length }, line.problem)
      : line.cells.map((cell, number) => this.cell(line, cell, this.answer.columns[number]));
    return h(`tr.${line.page === state.page?.name ? "current" : ""}`, {}, page, cells);
  }

  cell(line, { texts, status, known }, column) {
    if (!texts.length)
      return h(
        "td.blank",
        {},
        button("", "–", () => visit(line.page), "Nothing found. Open the page"),
      );
    const text = texts.join(" · ");
    const open = async () => {
      const spot = await call("place", {
        origin: this.query.origin,
        page: line.page,
        path: column.path,
        row: line.row,
      });
      await visit(line.page, { spot });
    };
    const title = known?.length ? `${text}\nThe knowledge base has: ${known.join(", ")}` : text;
    return h("td", {}, button(status ? `fact.${status}` : "", shorten(text, 200), open, shorten(title, 1000)));
  }

  /** "120 rows from 12 pages", or how far the reading is. */
  summary() {
    const { done, pages, total, per } = this.answer;
    if (done < pages) return `Reading page ${done.toLocaleString("en")} of ${pages.toLocaleString("en")}…`;
    return per.length || total !== pages ? `${count(total, "row")} from ${count(pages, "page")}` : count(pages, "page");
  }

  /** The choice of what one line stands for, if there are rows. */
  unitChooser() {
    const { groups, per } = this.answer;
    const rows = groups.map((path, number) => [`${number}`, `A line for each of the ${dotted(path)}`]);
    const options = [["-1", "A line for each page"], ...rows];
    const chosen = `${groups.map(dotted).indexOf(dotted(per))}`;
    return groups.length > 0 && select("Lines", options, chosen, (number) => this.load({ per: groups[number] ?? [] }));
  }
}
