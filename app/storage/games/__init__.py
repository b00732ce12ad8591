"""Queries about saved, finished and imported games."""
