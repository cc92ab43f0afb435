// One turn on the page: the words on one side, and what the guard did on the other.
import { language, text, translate } from "./strings.js";

const STAGES = ["route_ms", "first_chunk_ms", "first_speech_ms", "heard_ms"];
const DATA_ORIGINS = ["document", "room_message", "character_profile", "user_quoted_text"];
const TOKEN = /(\[[A-Z_]+\])/;

// Children are appended as text, so nobody's words can become markup.
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function withTokensMarked(words) {
  return words.split(TOKEN).map((part, index) => (index % 2 ? element("mark", "", part) : part));
}

export class Turn {
  id = null;
  view = document.querySelector("#turn").content.firstElementChild.cloneNode(true);
  #record = null;
  #decisions = null;
  #whyCut = null;
  #toolsRun = [];
  #isSpoken = true;

  constructor(words) {
    this.words = words;
    this.view.querySelector(".caller").append(...withTokensMarked(words));
    translate(this.view);
  }

  // After a tool has run, the same turn begins again.
  begin(id) {
    this.id = this.view.dataset.turnId = id;
    const reply = this.view.querySelector(".reply");
    if (reply.textContent) reply.append(" ");
  }

  addReply(words, isSpoken) {
    this.#isSpoken = isSpoken;
    this.view.dataset.playback = "playing";
    this.view.querySelector(".reply").append(words);
    this.view.querySelector(".feedback").hidden = false;
  }

  endPlayback(how, why) {
    if (this.view.dataset.playback !== "playing") return;
    this.#whyCut = why;
    this.view.dataset.playback = how;
    this.showGuard();
  }

  addToolRun(tool, hasFailed) {
    this.#toolsRun.push([hasFailed ? "failed" : "ran", tool]);
    this.showGuard();
  }

  // A later record wins, except where it has no time.
  addRecord(record, decisions) {
    for (const stage of STAGES) record[stage] ??= this.#record?.[stage] ?? null;
    this.#record = record;
    this.#decisions = decisions;
    this.showGuard();
  }

  showGuard() {
    if (!this.#record) return;
    const findings = [...this.#findings()].map(([kind, detail, why]) =>
      element("li", kind, element("b", "", text(kind)), " ", element("span", "", detail, ...explained(why))),
    );
    const times = STAGES.map((stage) =>
      element("div", stage, element("dt", "", text(stage)), element("dd", "", duration(this.#record[stage]))),
    );
    this.view.dataset.task = this.#record.task;
    this.view.querySelector("ul").replaceChildren(...findings);
    this.view.querySelector("dl").replaceChildren(...times);
  }

  *#findings() {
    const { task, kinds_masked, source_types, lines_dropped, result } = this.#record;
    const [[, , whyRouted], ...decisions] = this.#decisions[language];
    yield ["routed", text(task), whyRouted];
    if (kinds_masked.length) yield ["masked", kinds_masked.join(", ")];
    const data = source_types.filter((origin) => DATA_ORIGINS.includes(origin));
    if (data.length) yield ["fenced", data.map((origin) => text(origin)).join(", ")];
    if (lines_dropped && task === "read_aloud") yield ["screened", text("screenedLines")];
    else if (lines_dropped) {
      yield ["dropped", text(lines_dropped === 1 ? "injectedLine" : "injectedLines", lines_dropped)];
    }
    yield* decisions.filter(([kind]) => kind !== "stopped");
    yield* this.#toolsRun;
    yield* decisions.filter(([kind]) => kind === "stopped");
    if (result === "ok" && this.view.dataset.playback === "cut") yield ["stopped", "", this.#whyCut[language]];
    if (!this.#isSpoken) yield ["unspoken", text("noVoice")];
  }
}

// The guard's own sentence for a reason, and the policy key that governs it.
function explained(why) {
  if (!why) return [];
  const [sentence, key] = why;
  return [" ", element("span", "why", sentence, ...(key ? [" ", element("code", "", key)] : []))];
}

function duration(ms) {
  if (ms === null) return "–";
  if (ms < 0.1) return "<0.1 ms";
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
