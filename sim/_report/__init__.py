"""Results in words, tables and charts. It works from stored results alone, for any game."""
