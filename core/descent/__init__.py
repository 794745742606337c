"""Runs, races and sweeps on any surface: a regression's loss, or a landscape."""
