// One call, as a timeline.

import { address, badge, code, empty, h, notice, pager, time } from "../dom.js";
import { get } from "../server.js";
import { turnDetail } from "./turn.js";
import { isNotable, screened, steps, wordsNotKept } from "./why.js";
import { t } from "../words.js";

export async function callView({ open, ...query }, refresh) {
  const [{ rows, next, feedback }, detail] =
    await Promise.all([get("call", query), open && turnDetail(open, address("call", query), refresh)]);
  const moments = rows.map((turn) => moment(turn, feedback, address("call", { ...query, open: turn.turn_id }), open));
  return h("div", { class: open ? "turns open" : "turns" },
    h("div", { class: "list call" },
      h("div", { class: "card" },
        h("div", { class: "title" }, h("h2", {}, t("call"), " ", code(query.session_id))),
        rows.some((turn) => turn.observed) && notice(t("observed_help")),
        rows.length > 0 && !rows.some((turn) => turn.caller_text || turn.reply_text) && wordsNotKept(),
        rows.length ? h("ol", { class: "timeline" }, moments) : empty(t("no_call"))),
      pager("call", query, next, ["first", "later"])),
    detail);
}

function moment(turn, feedback, href, open) {
  const notable = turn.why.filter(isNotable);
  return h("li", { "aria-current": turn.turn_id === open && "true" },
    h("div", { class: "title" },
      h("span", { class: "muted" }, time(turn.created_at_ms), " ", turn.kinds_masked.map((kind) => badge("kind", `${t("masked")} ${kind}`))),
      h("a", { href, "data-place": `turn ${turn.turn_id}` }, t("details"))),
    said("caller", turn.caller_text),
    notable.length || turn.caller_text ? steps(notable) : steps(turn.why, { isBrief: true }),
    screened(turn),
    said("agent", turn.reply_text),
    turn.referred && h("p", { class: "aside" }, t("help_line_given")),
    feedback.filter((item) => item.turn_id === turn.turn_id).map((item) =>
      h("blockquote", {},
        h("strong", {}, t("complaint", t(item.kind))), " ", badge(item.status),
        item.comment && h("p", {}, item.comment))));
}

const said = (who, words) => words && h("p", { class: `said ${who}` }, h("span", { class: "aside" }, t(who)), words);
