"""Measuring a store: word similarity, and the annotations' precision."""
