"""The gate, `sim check`."""
