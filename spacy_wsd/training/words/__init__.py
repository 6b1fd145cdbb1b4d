"""Corpora that teach the suggester today's text: fragments, queries, headlines, chat, markup."""
