"""From the user's tagged examples to a packaged pipeline."""
