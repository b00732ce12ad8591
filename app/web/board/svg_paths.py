"""SVG paths around sets of cells, in units of one cell."""

from collections.abc import Iterable

from app.engine import Cell

_SIDE_NORMALS = (-1, 0), (0, 1), (1, 0), (0, -1)


def build_fill_path(cells: Iterable[Cell]) -> str:
    """Return an SVG path that fills `cells`."""
    return "".join(f"M{y} {x}h1v1h-1z" for x, y in cells)


def build_outline_path(cells: Iterable[Cell], inset: float) -> str:
    """Return an SVG path along the boundary of `cells`, offset inwards by `inset`."""
    inside = set(cells)
    segments = []
    for x, y in sorted(inside):
        for normal_x, normal_y in _SIDE_NORMALS:
            if (x + normal_x, y + normal_y) in inside:
                continue
            endpoints = []
            for tangent_x, tangent_y in (normal_y, normal_x), (-normal_y, -normal_x):
                if (x + tangent_x, y + tangent_y) not in inside:
                    length = 0.5 - inset  # convex corner
                elif (x + tangent_x + normal_x, y + tangent_y + normal_y) in inside:
                    length = 0.5 + inset  # concave corner
                else:
                    length = 0.5
                svg_y = x + 0.5 + normal_x * (0.5 - inset) + tangent_x * length
                svg_x = y + 0.5 + normal_y * (0.5 - inset) + tangent_y * length
                endpoints.append(f"{svg_x:g} {svg_y:g}")
            segments.append("M{}L{}".format(*endpoints))
    return "".join(segments)
