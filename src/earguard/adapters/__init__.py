"""earguard inside a voice framework, with no gateway. Each adapter needs the extra of its name."""

from importlib.util import find_spec


def require_extra(extra: str, module: str) -> None:
    try:
        is_installed = find_spec(module) is not None
    except ModuleNotFoundError:
        is_installed = False
    if not is_installed:
        advice = f"earguard.adapters.{extra} needs {module}. Install earguard with its '{extra}' extra."
        raise ModuleNotFoundError(advice, name=module)
