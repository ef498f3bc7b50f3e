"""Reads what users type and save, and checks it before anything is played."""
