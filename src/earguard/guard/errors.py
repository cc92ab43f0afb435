"""Describing an exception whose message might quote a caller."""


def whereabouts(error: Exception) -> str:
    """An exception's type and place, without its message."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f" at {trace.tb_frame.f_code.co_filename}:{trace.tb_lineno}" if trace else ""
    return type(error).__name__ + place
