"""The Responses API with nothing but `previous_response_id`, which has to carry the session too."""

import json

from conformance.hosted import Hosted

from support.clinic import SYSTEM_PROMPT


class Responses(Hosted):
    previous = context = None

    async def hand_over(self, context):
        self.context = context

    async def turn(self, *new):
        speech, results = "", []
        async with self.client.responses.stream(
            model="any",
            instructions=SYSTEM_PROMPT,
            input=new,
            tools=[{"type": "function", **tool["function"]} for tool in self.tools],
            previous_response_id=self.previous,
            extra_body={"earguard": self.context},
        ) as stream:
            async for event in stream:
                if event.type == "response.created":
                    self.previous, self.session = event.response.id, event.response.session_id
                elif event.type == "response.output_text.delta":
                    self.spoken += event.delta
                    speech += event.delta
                elif event.type == "response.output_item.done" and event.item.type == "function_call":
                    output = self.run_tool(event.item.name, json.loads(event.item.arguments))
                    results.append(
                        {"type": "function_call_output", "call_id": event.item.call_id, "output": output}
                    )
            assert (await stream.get_final_response()).output_text == speech
        return speech + (await self.turn(*results) if results else "")

    async def barge_in(self):
        """The history is the gateway's, so the app reports what it can't show there."""
        await super().barge_in()
        await self.gateway.http.post(f"/v1/sessions/{self.session}/events", json={"event": "interrupted"})


DRIVER = Responses
