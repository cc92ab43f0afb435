# /// script
# requires-python = ">=3.11"
# dependencies = ["litellm[proxy]>=1.108,<1.109"]
# ///
"""LiteLLM's proxy with its input and output content filters on, in an environment of its own."""

import os
import sys
from pathlib import Path

# Or it fetches each of these when it starts.
LOCAL_COPIES = (
    "ANTHROPIC_BETA_HEADERS",
    "AUTOROUTER_PRESETS",
    "BLOG_POSTS",
    "MODEL_COST_MAP",
    "POLICY_TEMPLATES",
)

if __name__ == "__main__":
    upstream, port = sys.argv[1:]
    os.environ.update({f"LITELLM_LOCAL_{name}": "True" for name in LOCAL_COPIES})
    os.environ.update(MOCK_URL=upstream, LITELLM_MODE="PRODUCTION", LITELLM_LOG="ERROR")
    from litellm import run_server

    config = Path(__file__).parent / "data" / "litellm.yaml"
    run_server(["--config", str(config), "--host", "127.0.0.1", "--port", port])
