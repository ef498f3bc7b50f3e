"""The loop that plays games and adds them up. The same functions run compiled and as plain Python."""
