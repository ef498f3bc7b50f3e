"""Trains `learned`: what its net reads (`inputs`), its weights (`weights`), and its games (`lessons`)."""
