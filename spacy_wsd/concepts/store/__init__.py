"""A folder of concepts: its writers and its reader."""
