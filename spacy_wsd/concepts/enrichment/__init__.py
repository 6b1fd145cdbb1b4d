"""From the editors' links to many more annotations."""
