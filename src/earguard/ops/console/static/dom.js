// Building the page. Strings only ever become text nodes, so nothing that a caller said is markup.

import { locale, t } from "./words.js";

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(node.style, value);
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const h = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const code = (text) => h("code", {}, text);
export const badge = (value, label = t(value)) => h("span", { class: "badge", "data-value": value }, label);
export const empty = (text) => h("p", { class: "empty" }, text);
export const notice = (...body) => h("p", { class: "notice" }, body);
export const section = (title, ...body) => h("section", {}, h("h3", {}, title), body);

export const facts = (...pairs) =>
  h("dl", {}, pairs.filter(([, value]) => value).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));

export function address(view, query = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return given ? `#${view}?${given}` : `#${view}`;
}

// `place` names the link, so that the focus can return to it.
export const callLink = (session_id, place) =>
  session_id && h("a", { href: address("call", { session_id }), "data-place": `call ${place}` }, code(session_id));

export const switcher = (view, name, chosen, options, query = {}) =>
  h("div", { class: "switcher" }, options.map(([value, label]) =>
    h("a", { href: address(view, { ...query, [name]: value }), "data-place": `${name} ${value}`, "aria-current": value === chosen && "true" }, label)));

export const pager = (view, query, next, [first, further] = ["newest", "older"]) =>
  (query.past || next) && h("div", { class: "pager" },
    query.past && h("a", { class: "button", href: address(view, { ...query, past: "" }) }, t(first)),
    next && h("a", { class: "button", href: address(view, { ...query, past: next }) }, t(further)));

export function time(ms, seconds = "2-digit") {
  const parts = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  const date = new Date(ms);
  const text = date.toLocaleString(locale(), seconds ? { ...parts, second: seconds } : parts);
  return h("time", { datetime: date.toISOString(), title: date.toISOString() }, text);
}

export const number = (value) => value.toLocaleString(locale());

export const duration = (ms) =>
  ms >= 1000 ? `${Number((ms / 1000).toPrecision(3))} s` : `${Number(ms.toPrecision(ms < 1 ? 2 : 3))} ms`;

export const STAGES = ["route_ms", "first_chunk_ms", "first_speech_ms", "heard_ms"];
