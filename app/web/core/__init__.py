"""Web infrastructure: sessions, security, limits, request parsing, assets and error pages."""
