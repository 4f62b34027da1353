"""`python -m problog_lite`."""

from problog_lite.shell.cli import main

raise SystemExit(main())
