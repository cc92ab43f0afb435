// The frame of the page. What is shown follows from the address's fragment alone.

import { chartsView } from "./charts.js";
import { h } from "./dom.js";
import { feedbackView } from "./feedback.js";
import { policiesView } from "./policies.js";
import { SignedOut, hasToken, signIn } from "./server.js";
import { turnsView } from "./turns.js";
import { locale, switchLanguage, t } from "./words.js";

const VIEWS = new Map([
  ["turns", turnsView],
  ["charts", chartsView],
  ["feedback", feedbackView],
  ["policies", policiesView],
]);
const main = document.querySelector("main");
let latest = 0;

async function show() {
  if (location.hash.startsWith("#token=")) {
    signIn(new URLSearchParams(location.hash.slice(1)).get("token"));
    history.replaceState(null, "", "#turns");
  }
  const [asked, search] = location.hash.slice(1).split("?");
  const name = VIEWS.has(asked) ? asked : "turns";
  const mine = ++latest;
  showHeader(name);
  main.setAttribute("aria-busy", "true");
  const query = Object.fromEntries(new URLSearchParams(search));
  const content = await VIEWS.get(name)(query, show).catch(failure);
  if (mine !== latest) return;
  main.replaceChildren(content);
  main.removeAttribute("aria-busy");
  if (!query.open) scrollTo(0, 0);
  main.querySelector("[data-focus]")?.focus();
}

function showHeader(current) {
  document.documentElement.lang = locale();
  document.title = `${t(current)} · earguard`;
  const tab = (name) => h("a", { href: `#${name}`, "aria-current": name === current && "page" }, t(name));
  document.querySelector("header").replaceChildren(
    h("h1", {}, h("img", { src: "icon.svg", alt: "" }), "earguard"),
    h("nav", {}, [...VIEWS.keys()].map(tab)),
    h("button", { onclick: show }, t("refresh")),
    h("button", { onclick: () => (switchLanguage(), show()) }, t("other_language")),
  );
}

function failure(error) {
  if (error instanceof SignedOut) return signInForm();
  return h("p", { class: "card problem", role: "alert" }, t("not_loaded"), " ", error.message);
}

function signInForm() {
  const input = h("input", { type: "password", required: true, autocomplete: "off", "data-focus": true });
  function onsubmit(event) {
    event.preventDefault();
    signIn(input.value);
    show();
  }
  return h("form", { class: "card sign-in", onsubmit },
    h("h2", {}, t("sign_in")),
    h("p", { class: "muted" }, t("sign_in_help")),
    h("label", {}, t("token"), input),
    hasToken() && h("p", { class: "problem", role: "alert" }, t("wrong_token")),
    h("button", { class: "primary" }, t("sign_in")));
}

addEventListener("hashchange", show);
show();
