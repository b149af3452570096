"""Lets `python -m fluence_analysis` stand for the command."""

from fluence_analysis.cli import main

raise SystemExit(main())
