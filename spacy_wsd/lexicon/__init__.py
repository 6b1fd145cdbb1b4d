"""Sense inventories and morphology."""
