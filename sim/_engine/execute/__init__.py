"""Runs many games: tasks on threads or a Dask cluster, and checkpoints."""
