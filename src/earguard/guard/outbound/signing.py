"""Signatures on the requests that earguard sends to the operator's own servers."""

import hmac
import time


def signed_headers(secret: str, body: bytes, idempotency_key: str) -> dict[str, str]:
    timestamp = str(int(time.time()))
    signature = hmac.digest(secret.encode(), timestamp.encode() + b"." + body, "sha256").hex()
    return {
        "Content-Type": "application/json",
        "Idempotency-Key": idempotency_key,
        "X-Earguard-Timestamp": timestamp,
        "X-Earguard-Signature": f"sha256={signature}",
    }
