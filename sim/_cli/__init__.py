"""The `sim` command: parse, call, print."""
