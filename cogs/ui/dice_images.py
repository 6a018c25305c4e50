"""Renders the images of the dice emojis."""

import io
from functools import cache

from cogs.ui.dice import Colour, Die, DieState

EMOJI_SIZE = 128
CANVAS_SIZE = 256  # Rendered larger and scaled down, for anti-aliasing.

DARK, LIGHT = "#1b1b1f", "#ffffff"
FRAME_COLOUR, CHECK_MARK_COLOUR = "#ffd400", "#178a3e"
BODY_AND_PIP_COLOURS = {
    Colour.WHITE: ("#fbf7ee", DARK),
    Colour.BLACK: ("#17171a", LIGHT),
    Colour.BLUE: ("#1f6fe0", LIGHT),
    Colour.YELLOW: ("#f7e04a", DARK),
    Colour.GREEN: ("#1f9d4d", LIGHT),
    Colour.RED: ("#d92b2b", LIGHT),
    Colour.ORANGE: ("#f58518", DARK),
}
# Row-major indices in a 3×3 grid, by face. Face 0 is a hidden or unrolled die.
PIP_INDICES = ((), (4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8))


@cache
def render_die_png(die: Die) -> bytes:
    from PIL import Image, ImageDraw  # Imported lazily: usually only the first start needs it.

    image = Image.new("RGBA", (CANVAS_SIZE, CANVAS_SIZE))
    canvas = ImageDraw.Draw(image)
    body_colour, pip_colour = BODY_AND_PIP_COLOURS[die.colour]
    if die.state is DieState.HELD:
        canvas.rounded_rectangle((0, 0, CANVAS_SIZE - 1, CANVAS_SIZE - 1), 56, FRAME_COLOUR)
        # The dark gap keeps the frame visible around the yellow die.
        left, top, size, outline = 28, 28, 200, DARK
    elif die.state is DieState.LOCKED:
        left, top, size, outline = 8, 48, 200, "#8a8d94"
    else:
        left, top, size, outline = 12, 12, 232, "#8a8d94"
    canvas.rounded_rectangle(
        (left, top, left + size, top + size), size // 6, body_colour, outline, 8
    )
    for index in PIP_INDICES[die.face]:
        row, column = divmod(index, 3)
        centre = (left + size * (0.25 + column / 4), top + size * (0.25 + row / 4))
        canvas.circle(centre, size * (0.14 if die.face == 1 else 0.098), pip_colour)
    if die.state is DieState.LOCKED:
        canvas.circle((204, 51), 50, CHECK_MARK_COLOUR, LIGHT, 6)
        canvas.line([(178, 52), (197, 72), (230, 32)], LIGHT, 15, "curve")
    buffer = io.BytesIO()
    image.reduce(CANVAS_SIZE // EMOJI_SIZE).save(buffer, "PNG")
    return buffer.getvalue()
