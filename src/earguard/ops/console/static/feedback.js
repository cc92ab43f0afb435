// Callers' feedback, and resolving it.

import { address, badge, code, empty, facts, h, pager, switcher, time } from "./dom.js";
import { get, post } from "./server.js";
import { t } from "./words.js";

const STATUSES = ["open", "overdue", "resolved", "all"];

export async function feedbackView(query, refresh) {
  const page = await get("feedback", query);
  const card = (item) => h("div", { class: "card" }, feedbackItem(item, refresh, turnFacts(item)));
  return h("div", { class: "stack" },
    switcher("feedback", "status", query.status ?? "open", STATUSES.map((status) => [status, t(status)])),
    page.rows.length ? page.rows.map(card) : h("div", { class: "card" }, empty(t("no_feedback"))),
    pager("feedback", query, page.next));
}

const turnFacts = (item) => [
  [t("caller"), item.caller_text],
  [t("turn"), h("a", { href: address("turns", { session_id: item.session_id, open: item.turn_id }) }, code(item.turn_id))],
  [t("task"), [badge(item.task), code(item.route_reason)]],
  [t("policy_version"), code(item.policy_version)],
];

export const feedbackItem = (item, refresh, aboutTurn = []) =>
  h("article", { class: "item" },
    h("div", { class: "title" }, h("h4", {}, t(item.kind)), badge(item.status)),
    item.comment && h("blockquote", {}, item.comment),
    facts(
      ...aboutTurn,
      [t("owner"), item.owner ?? h("span", { class: "muted" }, t("no_owner"))],
      [t("due"), time(item.due_at_ms, null)],
      [t("webhook"), delivery(item)],
      [t("resolved"), item.resolved_at_ms && time(item.resolved_at_ms, null)],
      [t("note"), item.resolution],
    ),
    item.status !== "resolved" && resolveForm(item, refresh));

function delivery(item) {
  if (item.delivered_at_ms) return t("delivered");
  return item.deliver_at_ms && t("undelivered", item.attempts);
}

function resolveForm(item, refresh) {
  const note = h("input", { placeholder: t("note_help"), "aria-label": t("note"), maxlength: 4000 });
  const problem = h("p", { class: "problem", role: "alert" });
  function onsubmit(event) {
    event.preventDefault();
    post(`feedback/${encodeURIComponent(item.feedback_id)}/resolve`, { note: note.value }).then(
      refresh,
      (error) => problem.replaceChildren(t("not_saved"), " ", error.message),
    );
  }
  return h("form", { class: "resolve", onsubmit }, note, h("button", {}, t("resolve")), problem);
}
