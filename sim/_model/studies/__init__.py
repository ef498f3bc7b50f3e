"""The result type of each study. Its fields are the keys of `results.json`."""
