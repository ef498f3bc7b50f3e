"""How `search` and `learned` choose. It knows no game, so it is compiled once, and calls the rules by address."""
