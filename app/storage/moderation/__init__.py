"""Queries for the admin console: its log, reports, search and dashboard."""
