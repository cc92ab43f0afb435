// The form that narrows the list of turns.

import { address, h } from "../dom.js";
import { t } from "../words.js";

const COMMON = ["session_id", "turn_id", "only", "alert"];
const MORE = ["request_id", "speaker_id", "task", "route_reason", "result", "policy_version", "policy_id"];
const CHOICES = {
  only: ["refused", "held", "watched"],
  task: ["dialogue", "read_aloud", "rewrite", "clarify", "reject"],
  alert: ["self_harm", "emergency", "wants_human"],
};

export const isFiltered = (query) => [...COMMON, ...MORE].some((name) => query[name]);

export function filters(query, rows, refresh) {
  function onsubmit(event) {
    event.preventDefault();
    const given = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]);
    const wanted = address("turns", Object.fromEntries(given));
    if (wanted === location.hash) refresh();
    else location.hash = wanted;
  }
  const labelled = (name) => h("label", {}, t(name), name in CHOICES ? choice(name, query[name]) : field(name, query, rows));
  return h("form", { class: "filters", role: "search", onsubmit },
    h("div", { class: "fields" },
      COMMON.map(labelled),
      h("div", { class: "actions" },
        h("button", { class: "primary", "data-place": "filter" }, t("filter")),
        isFiltered(query) && h("a", { class: "button", href: "#turns" }, t("clear")))),
    h("details", { open: MORE.some((name) => query[name]) },
      h("summary", {}, t("more_filters")),
      h("div", { class: "fields" }, MORE.map(labelled))));
}

const choice = (name, chosen) =>
  h("select", { name },
    h("option", { value: "" }, t("any")),
    CHOICES[name].map((value) => h("option", { value, selected: value === chosen }, t(name === "only" ? `only_${value}` : value))));

const field = (name, query, rows) => [
  h("input", { name, value: query[name], list: `${name}-seen`, autocomplete: "off", spellcheck: "false", "data-place": name }),
  h("datalist", { id: `${name}-seen` }, [...new Set(rows.map((row) => row[name]))].map((value) => h("option", { value }))),
];
