"""The shapes of API keys, for masking and for the gate. They are matched in raw text, since case matters."""

import re

KEY_CHARACTER = "[A-Za-z0-9_-]"
_MORE = f"{KEY_CHARACTER}*+"
_HAS_FIGURE = f"(?={KEY_CHARACTER}{{0,64}}[0-9A-Z])"
_PRIVATE_KEY = r"[A-Z ]{0,40}(?<=PRIVATE KEY)[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{0,50}-----|\Z)"

# A pattern for the prefix, how many more characters show a key, and a pattern for the rest of it.
_SHAPES = (
    ("sk-|[sr]k_live_|[sr]k_test_|xox[abeprs]-|xapp-", 8, _MORE),  # OpenAI, Anthropic, Stripe, Slack
    (r"whsec_|gh[pousr]_|github_pat_|glpat-|AKIA|LTAI|ya29\.", 12, _MORE),  # Git hosts, clouds
    ("hf_|gsk_|xai-|npm_|pypi-|ASIA|AKID|AIza", 16, _MORE),  # model hosts, registries, clouds
    # These prefixes also begin everyday words and names in code. The second is Dify's.
    (f"(?:pat_|sk_){_HAS_FIGURE}", 16, _MORE),
    (f"app-(?={KEY_CHARACTER}{{0,64}}[0-9])(?={KEY_CHARACTER}{{0,64}}[A-Za-z]{{3}})", 20, _MORE),
    (r"SG\.", 16, rf"{_MORE}\.{KEY_CHARACTER}{{16,}}+"),  # SendGrid
    ("eyJ", 14, rf"{_MORE}\.{KEY_CHARACTER}{{8,}}+(?:\.{_MORE})?"),  # JSON Web Token
    # A rule of dashes tells nothing, so a stream needn't wait at one.
    ("(?<=-----)BEGIN ", 3, _PRIVATE_KEY),
)

_OPENINGS = [f"(?:{prefix}){KEY_CHARACTER}{{{telling}}}" for prefix, telling, _ in _SHAPES]
# Without a figure or a capital it is a name, such as hf_hub_download_timeout.
_KEYS = [f"(?:{prefix}){_HAS_FIGURE}{KEY_CHARACTER}{{{count}}}{rest}" for prefix, count, rest in _SHAPES]
# Enough of a key to know it by, which is all that a stream can wait for; and a whole key.
KEY_OPENING = f"(?<![A-Za-z0-9])(?:{'|'.join(_OPENINGS)})"
KEY = re.compile(f"(?<!{KEY_CHARACTER})(?:-----)?(?:{'|'.join(_KEYS)})")
