"""Build small replay files in each format, from a script of mouse events.

A script is a sequence of words such as `lmb_down/1/2` (event, row, column), 100 ms apart.
"""

import struct

from app.engine.metrics import compute_bbbv
from app.formats.bitmaps import write_bitmap

CLICKS = {"dig": ("lmb_down", "lmb_up"), "flag": ("rmb_down", "rmb_up")}
BUTTONS = ("move", "lmb_down", "lmb_up", "rmb_down", "rmb_up", "mmb_down", "mmb_up")
CODES = {
    event_type: code
    for code, event_type in enumerate((*BUTTONS, "preflag", "chord", "lmb", "rmb"), 1)
}
AVF_CODES = dict(zip((*BUTTONS, "shift_lmb_down"), (1, 3, 5, 9, 17, 33, 65, 11), strict=True))
RAWVF_KINDS = dict(zip(AVF_CODES, ("mv", "lc", "lr", "rc", "rr", "mc", "mr", "sc"), strict=True))


def iter_events(script):
    """Yield (type, ms, left, top). The words `dig` and `flag` expand to a press and a release."""
    for index, word in enumerate(script.split()):
        name, x, y = word.split("/")
        for event_type in CLICKS.get(name, [name]):
            yield event_type, index * 100, int(y) * 16 + 3, int(x) * 16 + 12


def build_avf(layout, script, name=b"Ann", question_marks=False, filler=b"\4\5"):
    grid, mines = layout.grid, layout.grid.list_cells(layout.mines)
    data = b"4abcd\6" + struct.pack(">BBH", grid.cols - 1, grid.rows - 1, len(mines))
    data += b"".join(bytes([x + 1, y + 1]) for x, y in mines) + b"\3[\t"
    data += bytes([17 if question_marks else 127]) + b"=[3|W7H3M3|5.6.2021.11:10:39:6659|B5T2]"
    data += filler
    for event_type, ms, pixel_x, pixel_y in iter_events(script):
        x, second, y = (divmod(value, 256) for value in (pixel_x, ms // 1000 + 1, pixel_y))
        data += bytes(
            [AVF_CODES[event_type], x[0], second[1], x[1], ms % 1000 // 10, y[0], 0, y[1]]
        )
    return data + b"\1" + bytes(7) + b"cs=" + bytes(16) + b"\rSkin: 3\r" + name + b"\rArbiter"


def build_rmv(layout, script, name=b"Ann", question_marks=False, version=2, mode=0, won=False):
    grid, mines = layout.grid, layout.grid.list_cells(layout.mines)
    result = b"NICK:%b#3BV:%d#" % (name, compute_bbbv(layout)) if version == 1 else b""
    software, player = b"Vienna", b"\0\1" + bytes([len(name)]) + name
    board = struct.pack(">IBBH", 0, grid.cols, grid.rows, len(mines))
    board += b"".join(bytes([y, x]) for x, y in mines)
    properties = bytes([question_marks, 0, mode, 3, 0, 0, 16])
    left, top = (12, 56) if version == 1 else (0, 0)
    events = b"".join(
        struct.pack(">B3sxHH", CODES[event_type], ms.to_bytes(3), left + pixel_x, top + pixel_y)
        for event_type, ms, pixel_x, pixel_y in iter_events(script)
    )
    sizes = struct.pack(">5H", len(software), len(player), len(board), 0, len(properties))
    if version == 1:
        header, extensions = struct.pack(">HIH", 1, 0, len(result)) + sizes, b""
    else:
        header, extensions = struct.pack(">HBBI", version, 1, 5, 0) + sizes + b"\0\2", b"\0\0"
    header += struct.pack(">IH", len(events), 0)
    body = result + software + player + board + properties + extensions + events
    return b"*rmv" + header + body + bytes([16 if won else 17]) + bytes(3)


def build_evf(layout, script, name=b"Ann", question_marks=False, version=4, mode=0, won=False):
    """Version 4 is written as transcoded, with a metric and events of every other type."""
    grid, summary = layout.grid, 0x80 * won | 0x08 * (version == 4)
    data = bytes([version, summary, 0 if question_marks else 0x80, grid.rows, grid.cols])
    data += struct.pack(">HBHH", layout.mines.bit_count(), 16, mode, compute_bbbv(layout))
    if version != 4:
        data += bytes(3) + b"Test\0" + name + bytes(7) + write_bitmap(layout)
        for event_type, ms, pixel_x, pixel_y in iter_events(script):
            data += struct.pack(">B3sHH", CODES[event_type], ms.to_bytes(3), pixel_x, pixel_y)
        return data + b"\xff"
    data += bytes(4) + b"XX" + bytes(16) + b"Test\0Tool\0gbk\0" + name + bytes(3) + b"\0\2id"
    data += write_bitmap(layout) + b"\0\1path\0"
    previous = 0, 0, 0
    for event_type, *current in iter_events(script):
        deltas = (new - old for new, old in zip(current, previous, strict=True))
        data += struct.pack(">BBhh", CODES[event_type], *deltas)
        data += b"\x51\0" + b"\x64" + bytes(5) + b"\xc8" + bytes(11) + b"\xc9\0\0\0text\0"
        previous = current
    return data + b"\0\0\1c"


def build_rawvf(layout, script, name=b"Ann", question_marks=False, options=""):
    """Write every other event without its cell, and with the lines that a reader must skip."""
    header = f"Width: {layout.grid.cols}\nMarks: {'On' if question_marks else 'Off'}\n{options}"
    lines = [header, "Board:", str(layout).replace(".", "0"), "Events:", "0.000 start"]
    for index, (event_type, ms, left, top) in enumerate(iter_events(script)):
        cell = f"{left // 16 + 1} {top // 16 + 1} " * (index % 2)
        lines += [f"{ms / 1000:.3f} {RAWVF_KINDS[event_type]} {cell}({left} {top})", "pressed 1 1"]
    return b"RawVF_Version: Rev6.1\nPlayer: " + name + "\n".join(["", *lines, ""]).encode()
