// Each stage's p50 and p95 over time, and each policy's rates of refusal and clarification.

import { STAGES, address, duration, empty, h, notice, number, svg, switcher, time } from "../dom.js";
import { inForce } from "./policies.js";
import { get } from "../server.js";
import { t } from "../words.js";

const PERIODS = ["1", "24", "168", "720"];
const RANKS = ["p50", "p95"];
const RATES = ["refused", "clarified"];

export async function chartsView(query) {
  const data = await get("charts", query);
  const modes = ["enforced", "observed"].map((mode) => [mode, t(mode)]);
  return h("div", { class: "charts" },
    h("div", { class: "wide switchers" },
      switcher("charts", "hours", query.hours ?? "24", PERIODS.map((period) => [period, t(`hours_${period}`)]), query),
      switcher("charts", "mode", data.observed ? "observed" : "enforced", modes, query)),
    data.observed && h("div", { class: "wide" }, notice(t("observed_help"))),
    STAGES.map((stage) => stageChart(stage, data)),
    h("section", { class: "card wide" },
      h("h2", {}, t("rates")),
      data.rates.length ? rateChart(data) : empty(t("nothing_in_period"))),
    h("p", { class: "muted wide" }, t("sampling", number(data.turns_a_point), number(data.turns_a_figure))));
}

function stageChart(stage, { overall, points }) {
  const headline = (rank) =>
    h("span", {}, h("span", { class: `key ${rank}` }, rank), h("strong", {}, duration(overall[stage][rank])));
  return h("section", { class: "card stage" },
    h("h2", {}, t(stage)),
    h("p", { class: "muted" }, t(`${stage}_help`)),
    overall[stage] ? [h("div", { class: "headline" }, RANKS.map(headline)), plot(stage, points)] : empty(t(stage === "heard_ms" ? "needs_playback" : "nothing_timed")));
}

// The next round number, so that the axis reads easily.
function roundedUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * [1, 2, 3, 4, 6, 8, 10].find((step) => step * unit >= value);
}

function plot(stage, points) {
  const top = roundedUp(Math.max(...points.map((point) => point[stage]?.p95 ?? 0)));
  const x = (index) => `${(100 * (index + 0.5)) / points.length}%`;
  const y = (ms) => `${100 - (100 * ms) / top}%`;
  const marks = (rank) => points.map(({ [stage]: here }, index) => {
    const next = points[index + 1]?.[stage];
    return here && [
      next && svg("line", { x1: x(index), y1: y(here[rank]), x2: x(index + 1), y2: y(next[rank]) }),
      svg("circle", { cx: x(index), cy: y(here[rank]), r: 2.5 }),
    ];
  });
  const tip = ({ at_ms, [stage]: here }, index) => here &&
    svg("rect", { x: x(index - 0.5), width: `${100 / points.length}%`, height: "100%" },
      svg("title", {}, [time(at_ms, null).textContent, ...RANKS.map((rank) => `${rank} ${duration(here[rank])}`)].join("\n")));
  const levels = [top, top / 2, 0];
  return h("div", { class: "plot" },
    h("div", { class: "y-axis" }, levels.map((ms) => h("span", {}, ms ? duration(ms) : "0"))),
    svg("svg", { role: "img", "aria-label": `${t(stage)}: ${RANKS.join(", ")}` },
      levels.map((ms) => svg("line", { class: "rule", x1: 0, x2: "100%", y1: y(ms), y2: y(ms) })),
      RANKS.map((rank) => svg("g", { class: rank }, marks(rank))),
      points.map(tip)),
    h("div", { class: "x-axis" }, time(points[0].at_ms, null), t("now")));
}

function rateChart({ rates, observed }) {
  const top = roundedUp(Math.max(0.1, ...rates.flatMap((row) => RATES.map((name) => row[name] / row.turns))));
  const bar = (row, name) => [
    h("span", {}, t(observed ? `would_be_${name}` : name)),
    h("span", { class: "figure" }, `${((100 * row[name]) / row.turns).toFixed(1)}%`),
    h("span", { class: "track" }, row[name] > 0 &&
      h("span", { class: `bar ${name}`, style: { width: `${(100 * row[name]) / row.turns / top}%` } })),
  ];
  return rates.map((row) =>
    h("div", { class: "rate" },
      h("div", {},
        h("a", { href: address("turns", { policy_version: row.version, policy_id: row.policy_id }) }, row.version),
        " ", inForce(row),
        h("p", { class: "muted" }, time(row.from_ms, null), " – ", time(row.to_ms, null)),
        h("p", { class: "muted" }, t("turn_count", number(row.turns)))),
      h("div", { class: "waterfall" }, RATES.map((name) => bar(row, name)))));
}
