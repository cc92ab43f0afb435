// The stored policies.

import { address, badge, code, facts, h, time } from "../dom.js";
import { gateway, get } from "../server.js";
import { t } from "../words.js";

export async function policiesView() {
  const { rows } = await get("policies");
  return h("div", { class: "stack" }, rows.map((policy, index) => card(policy, rows[index + 1])));
}

export const inForce = ({ policy_id }) => policy_id === gateway.policy_id && badge("in_force");

function card(policy, earlier) {
  const changes = earlier ? changedKeys(earlier.rules, policy.rules) : [];
  return h("article", { class: "card" },
    h("div", { class: "title" },
      h("h2", {}, policy.version, " ", inForce(policy)),
      h("a", { class: "button", href: address("turns", { policy_id: policy.policy_id }), "data-place": policy.policy_id }, t("its_turns"))),
    policyRules(policy,
      [t("last_used"), policy.last_used_ms ? time(policy.last_used_ms) : t("none")],
      [t("changed"), changes.length > 0 && code(changes.join(", "))]));
}

export const policyRules = (policy, ...more) => [
  facts([t("first_used"), time(policy.first_used_ms)], ...more, [t("policy_id"), code(policy.policy_id)]),
  h("details", {}, h("summary", {}, t("rules")), h("pre", {}, outline(policy.rules).join("\n"))),
];

const isTable = (value) => value?.constructor === Object;

const changedKeys = (before, after) =>
  Object.keys({ ...before, ...after }).flatMap((key) => {
    if (isTable(before[key]) && isTable(after[key])) return changedKeys(before[key], after[key]).map((inner) => `${key}.${inner}`);
    return JSON.stringify(before[key]) === JSON.stringify(after[key]) ? [] : [key];
  });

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
