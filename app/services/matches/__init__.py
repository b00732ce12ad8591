"""Quick matches: rated live races of two, against a person or the computer."""
