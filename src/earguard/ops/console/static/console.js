// The frame of the page. What is shown follows from the address's fragment alone.

import { callView } from "./views/call.js";
import { chartsView } from "./views/charts.js";
import { address, h, number } from "./dom.js";
import { feedbackView } from "./views/feedback.js";
import { arrive, leave } from "./place.js";
import { policiesView } from "./views/policies.js";
import { SignedOut, gateway } from "./server.js";
import { signInForm } from "./views/sign-in.js";
import { onTokenFromTab, signIn } from "./token.js";
import { turnsView } from "./views/turns.js";
import { locale, switchLanguage, t } from "./words.js";

const VIEWS = { turns: turnsView, call: callView, charts: chartsView, feedback: feedbackView, policies: policiesView };
const TABS = ["turns", "charts", "feedback", "policies"];
const main = document.querySelector("main");
let latest = 0;
let lastAddress = "#turns";

async function show() {
  if (location.hash.startsWith("#token=")) {
    signIn(location.hash);
    history.replaceState("seen", "", lastAddress);
  }
  lastAddress = location.hash || "#turns";
  const [asked, search] = lastAddress.slice(1).split("?");
  const name = Object.hasOwn(VIEWS, asked) ? asked : "turns";
  const query = Object.fromEntries(new URLSearchParams(search));
  const mine = ++latest;
  main.setAttribute("aria-busy", "true");
  const [view] = await Promise.allSettled([VIEWS[name](query, show)]);
  if (mine !== latest) return;
  leave();
  showHeader(name);
  main.replaceChildren(...(view.value ? [...warnings(), view.value] : [failure(view.reason)]));
  main.removeAttribute("aria-busy");
  arrive(view.value ? address(name, { ...query, open: "" }) : null);
}

function showHeader(view) {
  document.documentElement.lang = locale();
  document.title = `${t(view)} · earguard`;
  const current = view === "call" ? "turns" : view;
  const tab = (name) => h("a", { href: `#${name}`, "aria-current": name === current && "page" }, t(name));
  document.querySelector("header").replaceChildren(
    h("h1", {}, h("img", { src: "icon.svg", alt: "" }), "earguard"),
    h("nav", {}, TABS.map(tab)),
    h("button", { "data-place": "refresh", onclick: show }, t("refresh")),
    h("button", { "data-place": "language", onclick: () => (switchLanguage(), show()) }, t("other_language")),
  );
}

const warnings = () =>
  ["records_waiting", "records_dropped"].filter((name) => gateway[name])
    .map((name) => h("p", { class: "notice", role: "alert" }, t(name, number(gateway[name]))));

function failure(error) {
  if (error instanceof SignedOut) return signInForm(show);
  return h("div", { class: "card failure" },
    h("p", { class: "problem", role: "alert" }, t("not_loaded"), " ", error.message),
    h("button", { onclick: show, "data-focus": true }, t("try_again")));
}

addEventListener("hashchange", show);
onTokenFromTab(show);
show();
