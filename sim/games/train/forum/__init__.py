"""The texts of the game as it is played by post: the state, the orders and the announcements."""
