"""Numbers as constraints, and the inference rules that apply to them."""
