// The list of turns and its filters.

import { address, badge, code, duration, empty, h, pager, time } from "./dom.js";
import { get } from "./server.js";
import { turnDetail } from "./turn.js";
import { t } from "./words.js";

const FILTERS = ["session_id", "request_id", "task", "alert", "route_reason", "result", "policy_version"];
const CHOICES = {
  task: ["dialogue", "read_aloud", "rewrite", "clarify", "reject"],
  alert: ["self_harm", "emergency", "wants_human"],
};
const COLUMNS = ["time", "session_id", "task", "route_reason", "result", "policy_version", "to_speech"];

export async function turnsView({ open, ...query }, refresh) {
  const [page, detail] = await Promise.all([get("turns", query), open && turnDetail(open, query, refresh)]);
  const isFiltered = FILTERS.some((name) => query[name]);
  const list = page.rows.length ? table(page.rows, query, open) : empty(t(isFiltered ? "no_match" : "no_turns"));
  return h("div", { class: open ? "turns open" : "turns" },
    filters(query, page.rows, isFiltered),
    h("div", { class: "list" }, h("div", { class: "card flush" }, list), pager("turns", query, page.next)),
    detail);
}

function filters(query, rows, isFiltered) {
  function onsubmit(event) {
    event.preventDefault();
    const given = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]);
    location.hash = address("turns", Object.fromEntries(given));
  }
  return h("form", { class: "filters", role: "search", onsubmit },
    FILTERS.map((name) => h("label", {}, t(name), name in CHOICES ? choice(name, query[name]) : field(name, query, rows))),
    h("div", { class: "actions" },
      h("button", { class: "primary" }, t("filter")),
      isFiltered && h("a", { class: "button", href: "#turns" }, t("clear"))));
}

const choice = (name, chosen) =>
  h("select", { name },
    h("option", { value: "" }, t("any")),
    CHOICES[name].map((value) => h("option", { value, selected: value === chosen }, t(value))));

const field = (name, query, rows) => [
  h("input", { name, value: query[name], list: `${name}-seen`, autocomplete: "off", spellcheck: "false" }),
  h("datalist", { id: `${name}-seen` }, [...new Set(rows.map((row) => row[name]))].map((value) => h("option", { value }))),
];

const table = (rows, query, open) =>
  h("table", {},
    h("thead", {}, h("tr", {}, COLUMNS.map((name) => h("th", { class: name, scope: "col" }, t(name))))),
    h("tbody", {}, rows.map((turn) => row(turn, address("turns", { ...query, open: turn.turn_id }), open))));

function row(turn, href, open) {
  const cells = [
    h("a", { href }, time(turn.created_at_ms)),
    code(turn.session_id || "–"),
    [badge(turn.task), turn.alerts.map((alert) => badge(alert)), turn.observed && badge("observed")],
    code(turn.route_reason),
    outcome(turn),
    code(turn.policy_version),
    turn.first_speech_ms == null ? "–" : duration(turn.route_ms + turn.first_chunk_ms + turn.first_speech_ms),
  ];
  return h("tr", { "aria-current": turn.turn_id === open && "true", onclick: () => (location.hash = href) },
    cells.map((cell, index) => h("td", { class: COLUMNS[index] }, cell)));
}

function outcome({ result }) {
  const isOrdinary = ["ok", "interrupted", "superseded"].includes(result);
  return h("code", { class: isOrdinary ? "muted" : "problem" }, result);
}
