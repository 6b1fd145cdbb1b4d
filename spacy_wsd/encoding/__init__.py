"""From Docs to the frozen encoder's vectors."""
