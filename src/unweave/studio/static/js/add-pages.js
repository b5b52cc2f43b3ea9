// Adding pages: a folder or files from this computer, or addresses on the web.

import { refresh } from "./actions.js";
import { call, Refusal, upload } from "./api.js";
import { form, openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { toast } from "./toast.js";
import { count } from "./words.js";

const PAGE_FILES = /\.([sx]?html?|mht(ml)?|warc|zip|tar|tgz|gz)$/i;
const SHOWN_FAILURES = 5;

// A browser saves a page's images and frames in a folder beside it.
const isPage = (file) => PAGE_FILES.test(file.name) && !/_files\//.test(file.webkitRelativePath);

const nameOf = (file) => file.webkitRelativePath || file.name;
const byName = (one, other) => nameOf(one).localeCompare(nameOf(other), "en", { numeric: true });

async function send(files, status, problem) {
  const failures = files.length ? [] : ["That folder has no saved pages. Choose one with .html files in it."];
  let added = 0;
  for (const [number, file] of files.entries()) {
    fill(status, `Adding ${number + 1} of ${files.length}…`);
    try {
      const outcome = await upload("upload", nameOf(file), file);
      added += outcome.added;
      failures.push(...outcome.failures);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      failures.push(error.message);
    }
  }
  fill(status);
  const report = [...failures.slice(0, SHOWN_FAILURES), ...(failures.length > SHOWN_FAILURES ? ["…"] : [])].join("\n");
  if (added || !failures.length) toast(`Added ${count(added, "new page")}. ${report}`, failures.length > 0);
  else fill(problem, report);
  await refresh();
  return added > 0 || !failures.length;
}

export function pageSources(done = () => {}) {
  const status = h("p.muted", { role: "status" });
  const problem = h("p.problem", { role: "alert" });
  const chooser = (title, words, properties, keep) => {
    const input = h("input", { type: "file", multiple: true, "aria-label": title, ...properties });
    input.onchange = async () => {
      const files = [...input.files].filter(keep).sort(byName);
      input.value = "";
      if (await send(files, status, problem)) done();
    };
    return h("label.choice", {}, input, h("b", {}, title), h("span", {}, words));
  };
  const addresses = h("textarea", { rows: 3, required: true, placeholder: "https://…", "aria-label": "Addresses" });
  const fetchPages = async () => {
    await call("fetch", { urls: addresses.value.split(/\s+/).filter(Boolean) });
    await refresh();
    done();
  };
  return h(
    "div.stack",
    {},
    h(
      "div.choices",
      {},
      chooser("Choose a folder", "All the saved pages in it", { webkitdirectory: true }, isPage),
      chooser("Choose files", "HTML, MHTML, zip or WARC", {}, () => true),
    ),
    status,
    problem,
    form(fetchPages, h("h3", {}, "Or paste addresses, one a line"), addresses, h("button", {}, "Fetch pages")),
  );
}

export function openAddPages() {
  const dialog = openDialog(
    "Add pages",
    pageSources(() => dialog.close()),
  );
}
