"""Use cases: every change to a game, a player or a race, and the statistics over them.

A function that takes a `SessionContext` does not write. It returns a `SessionUpdate`, which the
session backend commits with optimistic locking, and it is called again after a write conflict.
"""
