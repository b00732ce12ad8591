"""Link previews, their pictures, and wins that are sent as a time to beat."""
