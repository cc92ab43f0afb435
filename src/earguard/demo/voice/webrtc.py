"""A WebRTC connection that stays on this machine."""

import aioice.ice
from pipecat.transports.smallwebrtc.connection import SmallWebRTCConnection

LOOPBACK = "127.0.0.1"


def loopback_connection() -> SmallWebRTCConnection:
    # aioice would listen on every interface but loopback, and has no setting for it.
    aioice.ice.get_host_addresses = lambda use_ipv4, use_ipv6: [LOOPBACK]
    return SmallWebRTCConnection(ice_servers=[])


async def answer_offer(connection: SmallWebRTCConnection, offer: str) -> str:
    """The browser's addresses are left out, so none is looked up or tried: the browser makes contact."""
    lines = offer.splitlines(keepends=True)
    kept = (line for line in lines if not line.startswith(("a=candidate:", "a=end-of-candidates")))
    await connection.initialize("".join(kept), "offer")
    return connection.pc.localDescription.sdp
