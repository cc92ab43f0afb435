// The form that asks for the token.

import { h } from "../dom.js";
import { askOtherTabs, signIn, wasRefused } from "../token.js";
import { t } from "../words.js";

export function signInForm(refresh) {
  askOtherTabs();
  const input = h("input", { type: "password", required: true, autocomplete: "off", "data-focus": true });
  function onsubmit(event) {
    event.preventDefault();
    signIn(input.value);
    refresh();
  }
  return h("form", { class: "card sign-in", onsubmit },
    h("h2", {}, t("sign_in")),
    h("p", { class: "muted" }, t("sign_in_help")),
    h("label", {}, t("token"), input),
    wasRefused() && h("p", { role: "alert" }, h("span", { class: "problem" }, t("wrong_token")), " ", t("drafts_kept")),
    h("button", { class: "primary" }, t("sign_in")));
}
