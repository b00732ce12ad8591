"""Publish and subscribe, across all the workers and servers of one database."""
