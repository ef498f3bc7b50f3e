"""Plays games: lays out a table, compiles the play, and tallies blocks of games on threads."""
