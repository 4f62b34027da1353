"""The standard streams, made to behave alike on every system."""

import codecs
import io
import os
import sys


def prepare_output() -> None:
    """Redirected output is UTF-8, where Windows would choose a legacy code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if sys.stdout.isatty() and not _allow_colour():
        os.environ["NO_COLOR"] = "1"


def prepare_piped_input() -> None:
    """It is UTF-8, or the UTF-16 that PowerShell's `>` writes."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        buffer = sys.stdin.buffer
        start = buffer.peek(2)[:2] if isinstance(buffer, io.BufferedReader) else b""
        encoding = "utf-16" if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8"
        sys.stdin.reconfigure(encoding=encoding, errors="replace", newline=None)


def _allow_colour() -> bool:
    """The Windows console prints escape sequences as they are, until it is told otherwise."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        virtual_terminal_processing = 4
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
        if not kernel.GetConsoleMode(handle, ctypes.byref(mode)):
            return False
        return bool(kernel.SetConsoleMode(handle, mode.value | virtual_terminal_processing))
    return True
