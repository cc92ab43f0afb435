// What was decided in a turn, and why. The sentences come from the server.

import { badge, code, h } from "../dom.js";
import { t } from "../words.js";

export const isNotable = (step) => step.code !== "default";

export const wordsNotKept = () => h("p", { class: "muted" }, t("not_kept"), code("audit.keep_text"));

// What became of the sentences in documents and tool results.
export const screened = (turn) =>
  ["lines_dropped", "lines_watched"].map((name) => turn[name] > 0 && h("p", { class: "aside" }, t(name, turn[name])));

export const steps = (why, { isBrief = false } = {}) =>
  why.length > 0 && h("ul", { class: "steps" }, why.map((step) =>
    h("li", {},
      label(step),
      step.tool && [h("code", { class: "tool" }, step.tool), " "],
      (!isBrief || isNotable(step)) && step.sentence,
      !isBrief && footnote(step))));

function label({ about, outcome, code }) {
  if (code === "watched") return badge("watched");
  // The audit files an apology for a fault under "clarify", which would mislead here.
  if (code === "failure") return badge("failed");
  if (about !== "reply") return badge(outcome);
  if (["interrupted", "superseded"].includes(code)) return badge("interrupted");
  return badge(outcome === "refuse" ? "refuse" : "stopped", t("stopped"));
}

const footnote = (step) => [
  h("p", { class: "aside footnote" },
    step.key && h("span", {}, t("policy_key"), code(step.key)),
    h("span", {}, t("code"), code(step.code))),
  step.hint && h("p", { class: "aside", lang: "en" }, step.hint),
];
