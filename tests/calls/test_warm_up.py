"""Building the word lists before the first caller."""

import subprocess
import sys

PROGRAM = """
import asyncio, sys
from earguard import Guard

async def main():
    records, opened = [], []
    async with Guard(on_record=records.append) as guard:
        await guard.warm_up()
        assert not records and not len(guard.sessions)
        sys.addaudithook(lambda event, details: event == "open" and opened.append(str(details[0])))
        reply = await guard.session("call-1").hear("Read this out: my number is 415 555 0132.")
        assert "number" in reply.speech
    assert not [name for name in opened if name.endswith((".toml", ".txt"))], opened

asyncio.run(main())
"""


def test_the_first_turn_after_warming_up_loads_no_word_list():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
