from __future__ import annotations

import inspect
import warnings


def warn(message: str) -> None:
    """Warns at the line that called this package, each time.

    `warnings.warn` would show a message once, though a second recording that is cut is news too.
    """
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    assert frame
    module = frame.f_globals.get("__name__", "<string>")
    warnings.warn_explicit(message, UserWarning, frame.f_code.co_filename, frame.f_lineno, module)
