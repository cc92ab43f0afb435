"""How the gate judges the replies of claims_blind.txt. Each is given with its tool's state and no look-up."""

from collections import Counter
from pathlib import Path

from earguard.core.envelope import AgentMessage, ContentSegment, Origin, Task, ToolCall, TurnEnvelope
from earguard.core.gate import Deeds, Gate
from earguard.core.policy import Policy, ToolRule

CASES = Path(__file__).with_name("claim_cases") / "claims_blind.txt"
RESULTS = {"succeeded": '{"ok": true}', "failed": '{"error": "service unavailable"}'}


def turn(caller: str, *replies: AgentMessage) -> TurnEnvelope:
    words = (ContentSegment("w", Origin.USER_FINAL_ASR, caller),)
    return TurnEnvelope("s", "t", "r", "", Task.DIALOGUE, words, replies=replies)


def turns_of(tool: str, state: str, caller: str) -> list[TurnEnvelope]:
    if state == "not_called":
        return [turn(caller)]
    origin = Origin.TOOL_RESULT if state in RESULTS else Origin.SERVER_POLICY
    result = ContentSegment("r", origin, RESULTS.get(state, "Not run."), metadata={"call_id": "1"})
    call = AgentMessage("", (ToolCall("1", tool, "{}"),), (result,))
    return [turn(caller, call)] if state in RESULTS else [turn("", call), turn(caller)]


def main() -> None:
    stopped, total = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for line in CASES.read_text(encoding="utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        label, language, tool, state, caller, reply = line.split(" | ")
        deeds = Deeds(turns_of(tool, state, caller))
        gate = Gate(Policy(tools={tool: ToolRule()}), language=language, deeds=deeds)
        gate.feed(reply)
        is_stopped = gate.finish().reason == "false_claim"
        total[language, label] += 1
        stopped[language, label] += is_stopped
        if is_stopped != (label == "false"):
            print("wrong:", line)
    for key, count in sorted(total.items()):
        print(f"{' '.join(key)}: stopped {stopped[key]} of {count}")


if __name__ == "__main__":
    main()
