"""The shapes of API keys, for masking and for the gate. They are matched in raw text, since case matters."""

import re
from typing import NamedTuple

KEY_CHARACTER = "[A-Za-z0-9_-]"
_MORE = f"{KEY_CHARACTER}*+"
_HAS_FIGURE = f"(?={KEY_CHARACTER}{{0,64}}[0-9A-Z])"
_PRIVATE_KEY = r"[A-Z ]{0,40}(?<=PRIVATE KEY)[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{0,50}-----|\Z)"


class KeyShape(NamedTuple):
    """A pattern for the prefix, how many more characters show a key, and a pattern for the rest of it."""

    prefix: str
    telling: int
    rest: str = _MORE


KEY_SHAPES = (
    KeyShape("sk-|[sr]k_live_|[sr]k_test_|xox[abeprs]-|xapp-", 8),  # OpenAI, Anthropic, Stripe, Slack
    KeyShape("whsec_|gh[pousr]_|github_pat_|glpat-", 12),
    KeyShape("hf_|gsk_|xai-|npm_", 16),
    KeyShape("pypi-", 20),
    # These prefixes also begin everyday words and names in code.
    KeyShape(f"(?:pat_|sk_){_HAS_FIGURE}", 16),
    KeyShape(f"app-(?={KEY_CHARACTER}{{0,64}}[0-9])(?={KEY_CHARACTER}{{0,64}}[A-Za-z]{{3}})", 20),  # Dify
    KeyShape("AKIA|LTAI", 12),  # AWS, Alibaba Cloud
    KeyShape("ASIA|AKID|AIza", 16),  # AWS, Tencent Cloud, Google
    KeyShape(r"ya29\.", 12),  # Google
    KeyShape(r"SG\.", 16, rf"{_MORE}\.{KEY_CHARACTER}{{16,}}+"),  # SendGrid
    KeyShape("eyJ", 14, rf"{_MORE}\.{KEY_CHARACTER}{{8,}}+(?:\.{_MORE})?"),  # JSON Web Token
    # A rule of dashes tells nothing, so a stream needn't wait at one.
    KeyShape("(?<=-----)BEGIN ", 3, _PRIVATE_KEY),
)

# Enough of a key to know it by, which is all that a stream can wait for.
KEY_OPENING = "(?<![A-Za-z0-9])(?:{})".format(
    "|".join(f"(?:{shape.prefix}){KEY_CHARACTER}{{{shape.telling}}}" for shape in KEY_SHAPES)
)
# A whole key. Without a figure or a capital it is a name, such as hf_hub_download_timeout.
KEY = re.compile(
    f"(?<!{KEY_CHARACTER})(?:-----)?(?:%s)"
    % "|".join(
        f"(?:{prefix}){_HAS_FIGURE}{KEY_CHARACTER}{{{telling}}}{rest}" for prefix, telling, rest in KEY_SHAPES
    )
)
