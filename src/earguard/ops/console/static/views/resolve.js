// Resolving an item and reopening it. A note stays in this browser until the server has it.

import { h } from "../dom.js";
import { SignedOut, get, post } from "../server.js";
import { t } from "../words.js";

const key = (item) => `note ${item.feedback_id}`;

export const draftOf = (item) => localStorage.getItem(key(item)) ?? "";
const keepDraft = (item, note) => (note ? localStorage.setItem(key(item), note) : localStorage.removeItem(key(item)));

export function resolveForm(item, problem, refresh, redraw) {
  const isResolved = item.status === "resolved";
  const path = `feedback/${encodeURIComponent(item.feedback_id)}`;
  const message = h("p", { class: "problem", role: "alert" }, problem);
  const note = h("input", {
    value: draftOf(item), placeholder: t("note_help"), "aria-label": t("note"), maxlength: 4000,
    "data-place": key(item), oninput: () => keepDraft(item, note.value),
  });
  let isSending = false;

  async function send() {
    if (isResolved) return post(`${path}/reopen`, {});
    const sent = note.value;
    await post(`${path}/resolve`, { note: sent });
    if (draftOf(item) === sent) keepDraft(item, "");
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    let problem = "";
    try {
      await send();
    } catch (error) {
      isSending = false;
      if (error instanceof SignedOut) return refresh();
      if (error.code !== "already_resolved") return message.replaceChildren(t("not_saved"), " ", error.message);
      problem = error.message;
    }
    get(path).then((found) => redraw(found.item, problem), refresh);
  }

  // The second click of a double-click would fall on whatever the first put there.
  const onclick = (event) => event.detail > 1 && event.preventDefault();
  const button = h("button", { "data-place": `button ${item.feedback_id}`, onclick }, t(isResolved ? "reopen" : "resolve"));
  return [h("form", { class: "resolve", onsubmit }, !isResolved && note, button), message];
}
