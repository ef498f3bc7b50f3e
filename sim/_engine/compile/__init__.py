"""From a game and its policies to machine code."""
