"""Kenzan without a window."""
