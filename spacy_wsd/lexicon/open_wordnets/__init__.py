"""Inventories for other languages, from the Open Multilingual Wordnet and Wiktionary."""
