"""Each study asks the engine one question, and returns the answer as the data of `results.json`."""
