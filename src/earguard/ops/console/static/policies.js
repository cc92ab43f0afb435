// The stored policies.

import { address, code, empty, facts, h, time } from "./dom.js";
import { get } from "./server.js";
import { t } from "./words.js";

export async function policiesView() {
  const { rows } = await get("policies");
  return h("div", { class: "stack" }, rows.length ? rows.map(card) : h("div", { class: "card" }, empty(t("no_turns"))));
}

const card = (policy) =>
  h("article", { class: "card" },
    h("div", { class: "title" },
      h("h2", {}, policy.version),
      h("a", { class: "button", href: address("turns", { policy_version: policy.version }) }, t("its_turns"))),
    policyRules(policy));

export const policyRules = (policy) => [
  facts([t("policy_id"), code(policy.policy_id)], [t("first_used"), time(policy.first_used_ms)]),
  h("details", {}, h("summary", {}, t("rules")), h("pre", {}, outline(policy.rules).join("\n"))),
];

// Laid out like the YAML that it came from, without the keys that hold nothing.
function outline(rules, indent = "") {
  return Object.entries(rules).flatMap(([key, value]) => {
    if (value === null || value === "") return [];
    if (typeof value !== "object") return [`${indent}${key}: ${value}`];
    if (Array.isArray(value)) return value.length ? [`${indent}${key}: [${value.map(inline).join(", ")}]`] : [];
    const inner = outline(value, `${indent}  `);
    return inner.length ? [`${indent}${key}:`, ...inner] : [];
  });
}

const inline = (value) => (typeof value === "string" ? value : JSON.stringify(value));
