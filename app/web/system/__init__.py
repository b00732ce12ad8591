"""The health check and the OpenAPI document."""
