"""The stored formats of a game, and the conversion to and from them."""
