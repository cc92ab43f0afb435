// The list of turns.

import { address, badge, callLink, code, duration, empty, h, pager, time } from "../dom.js";
import { filters, isFiltered } from "./filters.js";
import { get } from "../server.js";
import { turnDetail } from "./turn.js";
import { screened, steps } from "./why.js";
import { t } from "../words.js";

const COLUMNS = ["time", "session_id", "what_happened", "policy_version", "to_speech"];

export async function turnsView({ open, ...query }, refresh) {
  const [page, detail] = await Promise.all([get("turns", query), open && turnDetail(open, address("turns", query), refresh)]);
  const list = page.rows.length ? table(page.rows, query, open) : empty(t(isFiltered(query) ? "no_match" : "no_turns"));
  return h("div", { class: open ? "turns open" : "turns" },
    filters(query, page.rows, refresh),
    h("div", { class: "list" },
      page.rows.length > 0 && h("p", { class: "aside hint" }, t("list_help")),
      h("div", { class: "card flush" }, list),
      pager("turns", query, page.next)),
    detail);
}

const table = (rows, query, open) =>
  h("table", {},
    h("thead", {}, h("tr", {}, COLUMNS.map((name) => h("th", { class: name, scope: "col" }, t(name))))),
    h("tbody", {}, rows.map((turn) => row(turn, address("turns", { ...query, open: turn.turn_id }), open))));

function row(turn, href, open) {
  const link = h("a", { href, "data-place": `turn ${turn.turn_id}` }, time(turn.created_at_ms));
  const cells = [
    link,
    callLink(turn.session_id, turn.turn_id) || "–",
    [
      turn.caller_text && h("p", { class: "excerpt" }, turn.caller_text),
      steps(turn.why, { isBrief: true }),
      screened(turn),
      turn.observed && badge("observed"),
    ],
    code(turn.policy_version),
    turn.first_speech_ms == null ? "–" : duration(turn.route_ms + turn.first_chunk_ms + turn.first_speech_ms),
  ];
  // The whole row acts as its link, unless text is being selected.
  function onclick(event) {
    if (event.target.closest("a")) return;
    if (event.ctrlKey || event.metaKey) return window.open(href, "_blank", "noopener");
    if (!getSelection().isCollapsed) return;
    link.focus({ preventScroll: true });
    location.hash = href;
  }
  return h("tr", { "aria-current": turn.turn_id === open && "true", onclick },
    cells.map((cell, index) => h("td", { class: COLUMNS[index] }, cell)));
}
