// Making elements. Strings always become text nodes, so nothing from a page or a user is read as markup.

export const byId = (id) => document.getElementById(id);

/** `h("button.primary", {onclick}, "Save")`. Keys with a dash are attributes; the others are properties. */
export function h(kind, properties, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(properties ?? {})) {
    if (key.includes("-")) element.setAttribute(key, value);
    else if (value !== undefined) element[key] = value;
  }
  return fill(element, ...children);
}

/** Replace an element's children. False, null and empty ones are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function button(kind, label, onclick, title) {
  return h(`button.${kind}`, { type: "button", onclick, title }, label);
}

export function iconButton(symbol, label, onclick, kind = "") {
  return h(`button.icon.${kind}`, { type: "button", onclick, title: label, "aria-label": label }, symbol);
}

/** `options` are pairs of a value and its words. */
export function select(label, options, chosen, onchange) {
  return h(
    "select",
    { "aria-label": label, onchange: (event) => onchange(event.target.value) },
    options.map(([value, words]) => h("option", { value, selected: value === chosen }, words)),
  );
}

export function bar(share, kind = "") {
  const level = h(`i.${kind}`);
  level.style.width = `${Math.round(share * 100)}%`;
  return h("span.meter", {}, level);
}

export function emptyState(title, words, ...actions) {
  return h("div.empty", {}, h("h2", {}, title), h("p", {}, words), actions.length > 0 && h("div.actions", {}, actions));
}
