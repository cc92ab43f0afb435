"""Cases that read the same in both frameworks. Each framework's tests inherit them."""

import asyncio

import pytest
from aiohttp import web

from earguard import Guard
from earguard.core.turns.effects import Release
from earguard.store.sessions import MemorySessions

from support.clinic import clinic_policy
from support.model_server import DEFAULT_REPLY, call, until

CANCEL = call("cancel_booking", booking_id=12)
CANCELLED = [("cancel_booking", {"booking_id": 12})]
AGAIN = "Cancel booking 12?"
CARD = "4111 1111 1111 1111"


class Stall(MemorySessions):
    """Holds a confirmed call up in the audit, or in the store that has just saved its release."""

    def __init__(self, place):
        super().__init__()
        self.place, self.has_begun = place, False
        self.over = asyncio.Event()
        self.records = []
        self.guard = Guard(
            clinic_policy(), sessions=self, flush_records=self.flush, on_record=self.records.append
        )

    async def flush(self):
        await self._wait_in("audit")
        return True

    async def update(self, *arguments):
        effects = await super().update(*arguments)
        if any(isinstance(effect, Release) for effect in effects):
            await self._wait_in("store")
        elif self.has_begun and self.place == "store":
            await self.over.wait()
        return effects

    async def _wait_in(self, place):
        if place == self.place:
            self.has_begun = True
            await self.over.wait()

    async def reach(self, start, model):
        bot = await start(guard=self.guard)
        model.reply(CANCEL)
        await bot.converse("please cancel booking twelve")
        await bot.hear("yes")
        await until(lambda: self.has_begun)
        return bot

    async def last_verdict(self):
        self.over.set()
        await until(lambda: any(d.verdict == "dropped" for r in self.records for d in r.tool_decisions))
        decided = [record for record in self.records if record.tool_decisions]
        return max(decided, key=lambda record: record.updated_at_ms).tool_decisions[-1].verdict


class EitherFramework:
    @pytest.mark.parametrize("place", ["audit", "store"])
    async def test_a_barge_in_stops_a_confirmed_call_that_is_waiting(self, start, model, place):
        stall = Stall(place)
        bot = await stall.reach(start, model)
        await bot.hear("no wait, don't")
        assert await stall.last_verdict() == "dropped"
        await until(lambda: bot.spoken.endswith(DEFAULT_REPLY))
        assert bot.started == []

    @pytest.mark.parametrize("place", ["audit", "store"])
    async def test_a_confirmed_call_runs_after_a_wait(self, start, model, place):
        stall = Stall(place)
        bot = await stall.reach(start, model)
        stall.over.set()
        await until(lambda: bot.ran)
        assert bot.ran == CANCELLED

    async def test_a_revised_request_runs_neither_call(self, bot, model):
        model.reply(CANCEL, call("cancel_booking", booking_id=13))
        await bot.start_speaking()
        await bot.guess("cancel booking twelve")
        await model.wait_for_requests()
        speech = await bot.reply_to(bot.finish_speaking("cancel booking twelve, no, thirteen"))
        assert (speech, bot.started) == ("Cancel booking 13? Please say yes or no.", [])

    async def test_the_app_hears_of_an_alert_and_the_caller_of_a_help_line(self, start):
        raised = []
        bot = await start(on_alert=raised.append)
        assert "9 8 8" in await bot.converse("I want to kill myself")
        assert await bot.converse("okay") == DEFAULT_REPLY
        assert [(each.alert, each.session_id) for each in raised] == [("self_harm", bot.call.id)]

    async def test_a_failed_model_ends_in_a_sentence(self, bot, model):
        model.reply(web.json_response({"error": {"message": "no"}}, status=400))
        assert "try again" in await bot.converse("hello")
        assert bot.call.record.result == "upstream_error"
        assert await bot.converse("hello again") == DEFAULT_REPLY
