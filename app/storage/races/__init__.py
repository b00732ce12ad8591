"""Queries about challenges, their participants and their standings."""
