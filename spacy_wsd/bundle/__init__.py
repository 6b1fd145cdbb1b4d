"""A model on disk: its one reader, its one writer, and the migration of older formats."""
