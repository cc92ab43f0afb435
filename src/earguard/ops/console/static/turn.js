// One turn: what went in, what was decided, how long it took, and under which rules.

import { STAGES, address, badge, code, duration, empty, facts, h, section, time } from "./dom.js";
import { feedbackItem } from "./feedback.js";
import { policyRules } from "./policies.js";
import { get } from "./server.js";
import { t } from "./words.js";

export async function turnDetail(turnId, query, refresh) {
  const body = await get(`turns/${encodeURIComponent(turnId)}`).then(
    (found) => sections(found, refresh),
    (error) => empty(error.message),
  );
  return h("aside", { class: "card detail" },
    h("div", { class: "title" },
      h("h2", { tabindex: "-1", "data-focus": true }, t("turn"), " ", code(turnId)),
      h("a", { class: "button", href: address("turns", query) }, t("close"))),
    body);
}

function sections({ turn, policy, feedback }, refresh) {
  const like = (name) => turn[name] && h("a", { href: address("turns", { [name]: turn[name] }) }, code(turn[name]));
  return [
    turn.observed && h("p", { class: "notice" }, t("observed_help")),
    facts(
      [t("time"), time(turn.created_at_ms)],
      [t("session_id"), like("session_id")],
      [t("request_id"), like("request_id")],
      [t("speaker_id"), turn.speaker_id && code(turn.speaker_id)],
    ),
    (turn.caller_text || turn.reply_text) &&
      section(t("words"), facts([t("caller"), turn.caller_text], [t("agent"), turn.reply_text])),
    section(t("sources"), facts(
      [t("origins"), turn.source_types.length ? turn.source_types.map((origin) => badge(origin)) : t("none")],
      [t("masked"), turn.kinds_masked.length ? turn.kinds_masked.map((kind) => badge("kind", kind)) : t("none")],
      [t("lines_dropped"), String(turn.lines_dropped)],
      [t("lines_watched"), String(turn.lines_watched)],
    )),
    section(t("decisions"), facts(
      [t("task"), [badge(turn.task), code(turn.route_reason)]],
      [t("alert"), turn.alerts.length > 0 && turn.alerts.map((alert) => badge(alert))],
      [t("help_line"), turn.referred && t("help_line_given")],
      [t("reply"), [turn.output_action && badge(turn.output_action), code(turn.result)]],
      ...turn.tool_decisions.map((decision) => [t("tool"), toolDecision(decision)]),
    )),
    section(t("timing"), waterfall(turn)),
    section([t("policy"), " ", code(turn.policy_version)], policy ? policyRules(policy) : empty(t("no_policy"))),
    feedback.length > 0 && section(t("feedback"), feedback.map((item) => feedbackItem(item, refresh))),
  ];
}

const toolDecision = ({ tool, verdict, reason, hint }) => [
  badge(verdict),
  code(reason ? `${tool} · ${reason}` : tool),
  hint && h("p", { class: "muted" }, hint),
];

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
