"""Queries about the campaign."""
