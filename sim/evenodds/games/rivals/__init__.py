"""Monopoly: Rivals Edition."""
