"""Annotating a corpus: records in, shards out, on one process, on several, or on Ray."""
