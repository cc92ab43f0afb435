// Callers' feedback.

import { address, badge, callLink, code, empty, facts, h, pager, switcher, time } from "../dom.js";
import { draftOf, resolveForm } from "./resolve.js";
import { get } from "../server.js";
import { steps } from "./why.js";
import { t } from "../words.js";

const STATUSES = ["open", "overdue", "resolved", "all"];

export async function feedbackView(query, refresh) {
  const page = await get("feedback", query);
  const card = (item) => h("div", { class: "card" }, feedbackItem(item, refresh, turnFacts(item)));
  return h("div", { class: "stack" },
    switcher("feedback", "status", query.status ?? "open", STATUSES.map((status) => [status, t(status)])),
    page.rows.length ? page.rows.map(card) : h("div", { class: "card" }, empty(t("no_feedback"))),
    pager("feedback", query, page.next));
}

function turnFacts(item) {
  const href = address("turns", { session_id: item.session_id, open: item.turn_id });
  return [
    [t("caller"), item.caller_text],
    [t("what_happened"), steps(item.why)],
    [t("turn"), h("a", { href, "data-place": `turn ${item.feedback_id}` }, code(item.turn_id))],
    [t("session_id"), callLink(item.session_id, item.feedback_id)],
    [t("policy_version"), code(item.policy_version)],
  ];
}

// An item that changes is redrawn where it is, so that no other slides under the pointer.
export function feedbackItem(first, refresh, aboutTurn = []) {
  const article = h("article", { class: "item", tabindex: "-1", "data-place": `item ${first.feedback_id}` });
  function draw(item, problem = "") {
    const isResolved = item.status === "resolved";
    article.replaceChildren(h("div", {},
      h("div", { class: "title" }, h("h4", {}, t(item.kind)), badge(item.status)),
      item.comment && h("blockquote", {}, item.comment),
      facts(
        ...aboutTurn,
        [t("feedback_id"), code(item.feedback_id)],
        [t("filed"), time(item.created_at_ms, null)],
        isResolved ? [t("resolved"), time(item.resolved_at_ms, null)] : [t("due"), time(item.due_at_ms, null)],
        [t("owner"), item.owner ?? h("span", { class: "muted" }, t("no_owner"))],
        [t("webhook"), delivery(item)],
        [t("note"), item.resolution && h("span", { class: "note" }, item.resolution)],
        [t("draft"), isResolved && draftOf(item)],
      ),
      resolveForm(item, problem, refresh, (...changed) => (draw(...changed), article.focus({ preventScroll: true })))));
  }
  draw(first);
  return article;
}

function delivery(item) {
  if (item.delivered_at_ms) return t("delivered");
  return item.deliver_at_ms && t("undelivered", item.attempts);
}
