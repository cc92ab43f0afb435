"""Long word lists, written compactly."""


def phrases(text: str) -> list[str]:
    """The comma-separated phrases of `text`, which may run over several lines."""
    return [" ".join(item.split()) for item in text.split(",")]
