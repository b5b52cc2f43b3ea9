// The steps that change the project or the open page. They run one at a time, in the order they were asked for.

import { call } from "./api.js";
import { state, update } from "./store.js";
import { toast } from "./toast.js";
import { dotted } from "./words.js";

const JOB_POLL_MS = 250;
let last = Promise.resolve();
let waiting = 0;
let poll;

function inTurn(step) {
  waiting += 1;
  document.body.ariaBusy = "true";
  const result = last.then(step).finally(() => (document.body.ariaBusy = String(--waiting > 0)));
  last = result.catch(() => {});
  return result;
}

function take(answer) {
  const armed = answer.project.fields.some((field) => dotted(field.path) === state.armed) ? state.armed : null;
  update({ ...answer, armed });
}

async function show(name, focus = null) {
  const page = await call("page", { page: name });
  sessionStorage.setItem("page", page.name);
  update({ page, focus });
}

export const openPage = (name, focus) => inTurn(() => show(name, focus));

export const turnPage = (direction) => inTurn(() => state.page && show(state.page[direction]));

/** Fetch the project's summary, and go on doing so while a job runs. */
export function refresh() {
  return inTurn(async () => {
    const project = await call("project");
    const moved = ["pages", "revision"].some((key) => project[key] !== state.project?.[key]);
    const name = state.page?.name ?? sessionStorage.getItem("page") ?? "";
    take(moved ? { project, page: await call("page", { page: name }) } : { project });
    clearTimeout(poll);
    if (project.job?.running) poll = setTimeout(refresh, JOB_POLL_MS);
  });
}

/** Save one change, learn again, and show the outcome. */
export function edit(change, page = state.page?.name ?? "") {
  return inTurn(async () => take(await call("edit", { page, change })));
}

export const inspect = (page, spot) => inTurn(() => call("inspect", { page, spot }));

export const judge = (verdict, mark) => edit({ type: "judge", verdict, mark: mark.number, text: mark.text });

export function openNextToCheck() {
  return inTurn(async () => {
    const next = await call("next", { page: state.page.name });
    if (next.page) await show(next.page);
    toast(next.why);
  });
}

export const arm = (name) => update({ armed: state.armed === name ? null : name });
