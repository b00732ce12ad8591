"""No-guess layouts that require a given technique or level, for the campaign's stages."""
