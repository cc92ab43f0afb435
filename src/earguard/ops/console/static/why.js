// What was decided in a turn, and why. The sentences come from the server.

import { badge, code, h } from "./dom.js";
import { t } from "./words.js";

export const isNotable = (step) => step.code !== "default";

export const wordsNotKept = () => h("p", { class: "muted" }, t("not_kept"), code("audit.keep_text: true"));

export const steps = (why, { isBrief = false } = {}) =>
  why.length > 0 && h("ul", { class: "steps" }, why.map((step) =>
    h("li", {},
      label(step),
      step.tool && [code(step.tool), " "],
      (!isBrief || isNotable(step)) && step.sentence,
      !isBrief && footnote(step))));

function label({ about, outcome, code }) {
  if (code === "watched") return badge("watched");
  // That a reply was spoken is no news.
  return outcome && !(about === "reply" && outcome === "speak") && badge(outcome);
}

const footnote = (step) => [
  h("p", { class: "aside" }, step.key && [t("policy_key"), code(step.key), " · "], t("code"), code(step.code)),
  step.hint && h("p", { class: "aside", lang: "en" }, step.hint),
];
