// One turn: what went in, what was decided, how long it took, and under which rules.

import { STAGES, address, badge, callLink, code, duration, empty, facts, h, notice, section, time } from "../dom.js";
import { feedbackItem } from "./feedback.js";
import { inForce, policyRules } from "./policies.js";
import { get } from "../server.js";
import { screened, steps, wordsNotKept } from "./why.js";
import { t } from "../words.js";

export async function turnDetail(turnId, closed, refresh) {
  const body = await get(`turns/${encodeURIComponent(turnId)}`).then(
    (found) => sections(found, refresh),
    (error) => empty(error.message),
  );
  return h("aside", { class: "card detail" },
    h("div", { class: "title" },
      h("h2", { tabindex: "-1", "data-focus": true }, t("turn"), " ", code(turnId)),
      h("a", { class: "button", href: closed }, t("close"))),
    body);
}

function sections({ turn, policy, feedback }, refresh) {
  const sameRequest = address("turns", { request_id: turn.request_id });
  return [
    turn.observed && notice(t("observed_help")),
    steps(turn.why),
    screened(turn),
    turn.referred && h("p", { class: "aside" }, t("help_line_given")),
    section(t("words"), turn.caller_text || turn.reply_text
      ? facts([t("caller"), turn.caller_text], [t("agent"), turn.reply_text])
      : policy?.rules.audit?.keep_text ? t("none") : wordsNotKept()),
    feedback.length > 0 && section(t("feedback"), feedback.map((item) => feedbackItem(item, refresh))),
    section(t("call"), facts(
      [t("time"), time(turn.created_at_ms)],
      [t("session_id"), callLink(turn.session_id, "detail")],
      [t("request_id"), h("a", { href: sameRequest }, code(turn.request_id))],
      [t("speaker_id"), turn.speaker_id && code(turn.speaker_id)],
    )),
    section(t("sources"), facts(
      [t("origins"), turn.source_types.length ? turn.source_types.map((origin) => badge(origin)) : t("none")],
      [t("masked"), turn.kinds_masked.length ? turn.kinds_masked.map((kind) => badge("kind", kind)) : t("none")],
    )),
    section(t("timing"), waterfall(turn)),
    section([t("policy"), " ", code(turn.policy_version), " ", inForce(turn)], policy ? policyRules(policy) : empty(t("no_policy"))),
  ];
}

function waterfall(turn) {
  const total = STAGES.reduce((sum, stage) => sum + turn[stage], 0) || 1;
  let start = 0;
  return h("div", { class: "waterfall" }, STAGES.map((stage) => {
    const ms = turn[stage];
    const style = { left: `min(${(100 * start) / total}%, 100% - 3px)`, width: `${(100 * ms) / total}%` };
    start += ms;
    return [
      h("span", { title: t(`${stage}_help`) }, t(stage)),
      h("span", { class: "track" }, ms != null && h("span", { class: "bar", style })),
      h("span", { class: ms == null ? "figure muted" : "figure" }, ms == null ? t("not_measured") : duration(ms)),
    ];
  }));
}
