"""Monopoly: Marvel Avengers."""
