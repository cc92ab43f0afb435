import { Line } from "./line.js";
import { language, setText, switchLanguage, text, translate } from "./strings.js";
import { Turn, element, withTokensMarked } from "./turn.js";

const $ = (selector) => document.querySelector(selector);
const isPressed = (button) => button.ariaPressed === "true";
const turns = [];
let hasEnded = false;

// The record of a turn can overtake the news that it began.
function turnWith(id) {
  const known = turns.find((turn) => turn.id === id);
  if (known) return known;
  turns.at(-1).begin(id);
  return turns.at(-1);
}

const handlers = {
  ready({ voices, model }) {
    setText($("#model"), model === null ? "embedded" : "upstream", model ?? "");
    $("#no-voice").hidden = voices.includes("zh");
  },
  audio({ state }) {
    if (hasEnded) return;
    if (state === "failed") notify("noAudio");
    if (state === "connected" || state === "failed") showMicrophone(isPressed($("#microphone")));
  },
  closed() {
    hasEnded = true;
    notify("disconnected");
    showMicrophone(false);
    setText($("#status"), "ended");
    document.querySelectorAll("main button:not(#notice *), aside button").forEach((button) => (button.disabled = true));
  },
  interim({ text: words }) {
    $("#interim").hidden = words === null;
    $("#interim span").textContent = words || "…";
  },
  caller({ text: words }) {
    if ($("#notice span").dataset.text === "early") $("#notice").hidden = true;
    const turn = new Turn(words);
    turn.view.querySelector(".feedback").onclick = ({ target }) => target.value && giveFeedback(turn, target);
    turns.push(turn);
    $("#turns").append(turn.view);
  },
  early: () => notify("early"),
  room({ text: words }) {
    const label = element("small");
    setText(label, "fromRoom");
    $("#turns").append(element("p", "room", label, ...withTokensMarked(words)));
  },
  turn({ turn_id }) {
    $("#speaker").muted = false;
    turnWith(turn_id).begin(turn_id);
  },
  reply({ turn_id, text: words, is_spoken }) {
    turnWith(turn_id).addReply(words, is_spoken);
  },
  played: ({ turn_id }) => turnWith(turn_id).endPlayback("done"),
  silenced({ why }) {
    // The demo has stopped sending, but the browser still holds a little sound.
    $("#speaker").muted = true;
    turns.forEach((turn) => turn.endPlayback("cut", why));
  },
  record: ({ turn_id, record, decisions }) => turnWith(turn_id).addRecord(record, decisions),
  ran: ({ turn_id, tool, has_failed }) => turnWith(turn_id).addToolRun(tool, has_failed),
  refused: ({ problem }) => notify("refused", problem),
};

const line = new Line($("#speaker"), (event) => {
  const scroller = $("#scroller");
  const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
  handlers[event.type](event);
  if (isAtEnd || event.type === "caller") scroller.scrollTop = scroller.scrollHeight;
});

function notify(key, value) {
  setText($("#notice span"), key, value);
  $("#notice").hidden = false;
}

function showMicrophone(isOn) {
  $("#microphone").ariaPressed = isOn;
  setText($("#microphone"), isOn ? "mute" : "talk");
  setText($("#status"), isOn ? "listening" : "ready");
}

// Browsers allow sound only after a click or a key press. A refusal leaves the text, and the next one retries.
function allowSound() {
  $("#speaker").play().catch(() => {});
}

function say(words) {
  allowSound();
  line.send("say", { text: words.toWellFormed() });
  // On a narrow screen, the suggestions lie below the conversation.
  scrollTo({ top: 0 });
}

async function giveFeedback(turn, button) {
  if (button.value === "only_read_aloud") line.send("readout", { turn_id: turn.id });
  const body = JSON.stringify({ turn_id: turn.id, kind: button.value, text: turn.words.slice(0, 4000).toWellFormed() });
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("v1/feedback", { method: "POST", headers, body }).catch(() => null);
  if (response?.ok) button.ariaPressed = true;
  else notify("feedbackFailed");
}

function sendChoices() {
  line.send("choose", { mode: $("#composer").elements.mode.value, language });
}

function showLanguage() {
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
  translate(document);
  turns.forEach((turn) => turn.showGuard());
  $("#suggestions").replaceChildren(...text("suggestions").map((words) => element("button", "", words)));
  sendChoices();
}

function showCard(isInUse) {
  $("#card button").ariaPressed = isInUse;
  setText($("#card button"), isInUse ? "removeCard" : "useCard");
  $("#in-use").hidden = !isInUse;
}

function sendCard() {
  const isInUse = isPressed($("#card button"));
  line.send("card", { profile: isInUse ? Object.fromEntries(new FormData($("#card"))) : {} });
}

function onSubmit(selector, act) {
  $(selector).onsubmit = (event) => {
    event.preventDefault();
    act(Object.fromEntries(new FormData(event.target)));
  };
}

$("#microphone").onclick = async () => {
  allowSound();
  const wasOn = isPressed($("#microphone"));
  try {
    await (wasOn ? line.stopMicrophone() : line.startMicrophone());
    showMicrophone(!wasOn);
  } catch {
    notify("noMicrophone");
  }
};
$("#words").onkeydown = (event) => {
  // In a Chinese input method, Enter picks a word.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("#composer").requestSubmit();
};
onSubmit("#composer", () => {
  if (hasEnded) return notify("disconnected");
  if ($("#words").value.trim()) say($("#words").value.trim());
  $("#words").value = "";
});
onSubmit("#room", (message) => line.send("room", { message }));
onSubmit("#card", () => {
  showCard(!isPressed($("#card button")));
  sendCard();
});
$("#card").oninput = sendCard;
$("#suggestions").onclick = ({ target }) => target.matches("button") && say(target.textContent);
$("#modes").onchange = sendChoices;
$("#notice button").onclick = () => {
  $("#notice").hidden = true;
  $("#words").focus();
};
$("#language").onclick = () => {
  switchLanguage();
  showLanguage();
  // An example that hasn't been edited changes with the language.
  sendCard();
};
$("#console").hash = location.hash;
setText($("#status"), "connecting");
showLanguage();
