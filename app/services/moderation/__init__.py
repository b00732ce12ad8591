"""Moderation, shared by the admin console and the shell commands."""
