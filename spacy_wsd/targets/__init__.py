"""Suggesters: which tokens are targets, and of what lexelt."""
