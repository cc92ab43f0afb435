"""How often a list of Chinese blocked terms cuts ordinary text, and what it costs.

python benchmarks/moderation/chinese_terms.py FILE.jsonl...    # rows with "lang" and "text"
"""

import json
import sys
from collections import Counter
from pathlib import Path
from time import process_time

from earguard.core.gate import Gate
from earguard.core.policy import OutputRules, Policy

TERMS = tuple(Path(__file__).with_name("terms_zh.txt").read_text(encoding="utf-8").split())
CHARS = 400


def spoken(policy, text, step=CHARS):
    gate = Gate(policy, language="zh", limit=False)
    for start in range(0, len(text), step):
        gate.feed(text[start : start + step])
    return gate.finish()


def main():
    lines = (line for name in sys.argv[1:] for line in Path(name).read_text(encoding="utf-8").split("\n"))
    texts = [row["text"][:CHARS] for row in map(json.loads, filter(None, lines)) if row["lang"] == "zh"]
    policy = Policy(output=OutputRules(blocked_terms=TERMS))
    as_written, by_sound, spared = Counter(), [], []
    for text in texts:
        outcome = spoken(policy, text)
        held = [term for term in TERMS if term in text]
        if outcome.reason == "moderation":
            at = len(outcome.speech)
            # Markup that the gate removed can have moved the place.
            if term := next((term for term in held if text.find(term, at) >= 0), None):
                as_written[term] += 1
            else:
                by_sound.append(text[max(0, at - 4) : at + 8])
        elif held and not outcome.reason:
            at = text.index(held[0])
            spared.append(text[max(0, at - 3) : at + len(held[0]) + 3])
    print(f"{len(texts)} rows, {len(TERMS)} terms")
    print(f"Cut, and holds a term as written: {as_written.total()}", dict(as_written))
    print(f"Cut at another spelling: {len(by_sound)}", by_sound)
    print(f"Holds a term's characters, and is spoken: {len(spared)}", spared)
    for name, each in {"no terms": Policy(), "the terms": policy}.items():
        spoken(each, texts[0])
        sample, began = [text[:60] for text in texts[::20]], process_time()
        for text in sample:
            spoken(each, text, step=2)
        print(f"With {name}: {(process_time() - began) / sum(map(len, sample)) * 1e6:.1f} µs a character")


if __name__ == "__main__":
    main()
