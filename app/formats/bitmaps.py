"""A layout as one bit per cell, in row-major order with the high bit first (EVF and Tatham)."""

from app.engine import Grid, Layout


def compute_bitmap_length(grid: Grid) -> int:
    return (grid.size + 7) // 8


def write_bitmap(layout: Layout) -> bytes:
    bits = str(layout).translate(str.maketrans("*.", "10", "\n"))
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8)


def read_bitmap(grid: Grid, data: bytes) -> Layout:
    return parse_bits(grid, f"{int.from_bytes(data):0{len(data) * 8}b}")


def parse_bits(grid: Grid, bits: str) -> Layout:
    """Parse binary digits, ignoring any padding after the last cell."""
    starts = range(0, grid.size, grid.cols)
    return Layout(grid, grid.parse_mask([bits[start : start + grid.cols] for start in starts], "1"))
