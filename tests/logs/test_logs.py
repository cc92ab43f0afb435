import io
import json
import logging
import subprocess
import sys
import textwrap
from collections import namedtuple
from dataclasses import dataclass

import pytest

from earguard.logs import MaskingFilter

CARD = "4111 1111 1111 1111"


@pytest.fixture
def log():
    logger = logging.Logger("test")
    logger.output, logger.records = io.StringIO(), []
    handler = logging.StreamHandler(logger.output)
    handler.addFilter(MaskingFilter())
    handler.addFilter(lambda record: logger.records.append(record) or True)
    logger.addHandler(handler)
    return logger


@dataclass
class Order:
    card: str

    def __str__(self):
        return "an order"


class Unprintable:
    def __str__(self):
        raise RuntimeError(CARD)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((f"card {CARD}, 100% sure",), "card [CARD], 100% sure"),
        (("my CVV is %d", 737), "my CVV is [CVV]"),
        (("call me on %s-%s-%s", 415, 555, "0123"), "call me on [PHONE]"),
        (("%(who)s", {"who": "my name is Alice Wong"}), "my name is [NAME]"),
        (("%r", Order(CARD)), "Order(card='[CARD]')"),
        (("我的手机号是%s", "幺三八零零幺三八零零零"), "我的手机号是[PHONE]"),
        (("too few %s %s", CARD), "too few %s %s ('[CARD]',)"),
        (("%s", Unprintable()), "[withheld]"),
        (("%d calls in %.1f s", 3, 2.25), "3 calls in 2.2 s"),
    ],
)
def test_message_and_arguments(log, capsys, arguments, expected):
    log.info(*arguments)
    assert log.output.getvalue() == expected + "\n"
    assert "4111" not in repr(vars(log.records[0])) + capsys.readouterr().err


def test_arguments_stay_for_formatters_that_read_them(log):
    log.info("%s asked for %s: %d", "client", "/find?to=ann@example.com", 200)
    client, path, status = log.records[0].args
    assert (client, status) == ("client", 200)
    assert "[EMAIL]" in path


def test_extras_are_masked_in_copies(log):
    form = {"cvv": 737, "cards": [CARD], "order": Order(CARD), "raw": CARD.encode(), "count": 2}
    form["itself"] = form
    log.info("paid", extra={"form": form, "pair": namedtuple("Pair", "cvv count")("737", 737)})
    assert log.records[0].form == {
        "cvv": "[CVV]",
        "cards": ["[CARD]"],
        "order": "an order",
        "raw": "[CARD]",
        "count": 2,
        "itself": "[withheld]",
    }
    assert log.records[0].pair == ("[CVV]", 737)
    assert (form["cvv"], form["cards"]) == (737, [CARD])


def test_a_structured_message_stays_a_dictionary(log):
    log.info({"event": "paid", "cvv": "737"})
    assert log.records[0].msg == {"event": "paid", "cvv": "[CVV]"}


def test_chained_tracebacks_notes_and_stacks(log):
    try:
        try:
            raise KeyError("4111 1111 1111 1111")
        except KeyError as cause:
            cause.add_note("write to ann@example.com")
            raise ExceptionGroup("failed", [ValueError(CARD)]) from cause
    except ExceptionGroup as error:
        log.exception("card 4111 1111 1111 1111", stack_info=True)
        assert error.exceptions[0].args == (CARD,)
    for text in (log.output.getvalue(), logging.Formatter().formatException(log.records[0].exc_info)):
        assert "KeyError: '[CARD]'" in text
        assert "ValueError: [CARD]" in text
        assert "4111" not in text
        assert "ann@" not in text
    assert "Stack (most recent call last)" in log.output.getvalue()


def run(tmp_path, program):
    """`mask_logs` lasts for a process, so each use gets its own."""
    script = tmp_path / "app.py"
    script.write_text("from earguard.logs import mask_logs\n" + textwrap.dedent(program))
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    return done.stdout, done.stderr


def test_one_line_covers_later_loggers_and_a_policys_kinds(tmp_path):
    out, err = run(
        tmp_path,
        """
        import logging, sys
        from earguard.core.policy import CustomKind, Policy
        mask_logs()
        hooked = logging.Logger.callHandlers
        mask_logs(Policy(kinds={"member": CustomKind(cues=("member number",))}))
        mask_logs()
        assert logging.Logger.callHandlers is hooked
        logging.getLogger("no.handler").warning("ann@example.com")
        logging.basicConfig(stream=sys.stdout, format="%(message)s %(phone)s")
        logging.getLogger("a.b").warning("member number %d", 48213377, extra={"phone": "415 555 0123"})
        """,
    )
    assert (out, err) == ("member number [MEMBER] [PHONE]\n", "[EMAIL]\n")


def test_loguru_with_variable_dumps_queues_and_later_patchers(tmp_path):
    out, err = run(
        tmp_path,
        """
        import sys
        from loguru import logger
        mask_logs()
        logger.configure(patcher=lambda record: record["extra"].update(to="ann@example.com"))
        logger.add(sys.stdout, serialize=True, enqueue=True, diagnose=True)

        @logger.catch
        def pay(card, code):
            raise ValueError(card + code[:0])

        logger.bind(cvv=737).opt(colors=True).info("<red>card {}</red>", "4111 1111 1111 1111")
        values = ["4111 1111 1111 1111", "hunter2"]
        pay(*values[::1])
        logger.complete()
        """,
    )
    first, second = (json.loads(line) for line in out.splitlines())
    assert first["record"]["message"] == "card [CARD]"
    assert first["record"]["extra"] == {"cvv": "[CVV]", "to": "[EMAIL]"}
    assert "in pay" in second["text"]
    assert "ValueError: [CARD]" in err
    assert not [raw for raw in ("4111 ", "hunter2", "ann@") if raw in out + err]
