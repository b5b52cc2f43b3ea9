// What the views share. They watch the keys that they draw.

export const state = {
  tab: "label",
  /** The server's summary: fields, counts, undo, the running job. */
  project: null,
  /** The open page with its marks. */
  page: null,
  /** The dotted name of the field that the next click labels. */
  armed: null,
  /** "saved", "plain", "outside" or "source". */
  look: "saved",
  suggesting: false,
  suggestions: [],
  /** A value to scroll to and flash. */
  focus: null,
  /** Whose results are shown: "labels" or "knowledge". */
  origin: "labels",
};

const watchers = [];

export function watch(keys, draw) {
  watchers.push({ keys, draw });
}

export function update(changes) {
  Object.assign(state, changes);
  for (const { keys, draw } of watchers) if (keys.some((key) => key in changes)) draw();
}

export const fieldNamed = (name) => state.project.fields.find((field) => field.path.join(".") === name);
