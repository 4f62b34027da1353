"""The process around the command line: `problog-lite`, or `python -m problog_lite`."""

import gc


def launch() -> int:
    # Imports and grounding make objects that all stay alive, so collecting often only costs time.
    gc.set_threshold(200_000, 20, 100)
    try:
        from problog_lite.shell.cli import main

        return main()
    except KeyboardInterrupt:
        return 130
    finally:
        gc.freeze()


if __name__ == "__main__":
    raise SystemExit(launch())
