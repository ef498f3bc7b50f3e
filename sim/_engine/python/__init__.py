"""The plain Python twin of compiled play: for set-up, replays, debugging and tests."""
