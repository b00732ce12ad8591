"""Queries about rooms."""
