"""The component, its extensions and its serialization."""
