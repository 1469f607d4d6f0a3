"""The suites of tools/bench: each module here lists its rows in ROWS. See framework/rows.py."""
