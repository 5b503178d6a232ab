"""Changes whose cause is known, made on real frames."""
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from PIL import Image, ImageChops, ImageDraw, ImageFilter  # type: ignore[import]

Picture = Any
Cause = dict[str, Any]
ANYWHERE = 0, 0, 1 << 24, 1 << 24


@dataclass
class Change:
    name: str
    actual: Picture
    golden: Picture
    right: list[Cause]  # a cause is right if it has all the keys of one of these
    box: tuple[int, int, int, int] = ANYWHERE  # that it must touch


def sprite(chance: random.Random, shape: str, size: int, colour: tuple[int, ...]) -> Picture:
    """Drawn four times too large and then reduced, which anti-aliases it."""
    cover = Image.new("L", (4 * size, 4 * size))
    pen, far = ImageDraw.Draw(cover), 4 * size - 1
    if shape == "box":
        pen.rectangle((0, 0, far, 4 * (size // 2) - 1), 255)
    elif shape == "text":
        cover = Image.new("L", (40, 12))
        ImageDraw.Draw(cover).text((1, 0), str(chance.randrange(10 ** 5, 10 ** 6)), 255)
    elif shape == "star":
        pen.regular_polygon((far // 2, far // 2, far // 2), 3, chance.randrange(120), 255)
    else:
        pen.ellipse((0, 0, far, far * 3 // 4), 255)
    wanted = (2 * size, size * 3 // 5) if shape == "text" else (size, size)
    made = Image.new("RGB", wanted, colour)
    if shape == "textured":
        made = Image.frombytes("RGB", (5, 5), chance.randbytes(75)).resize(wanted, Image.BICUBIC)
    made.putalpha(cover.resize(wanted, Image.BOX))
    return made


def drawn(frame: Picture, thing: Picture, x: int, y: int) -> Picture:
    made = frame.copy()
    made.alpha_composite(thing, (x, y))
    return made


def local_changes(chance: random.Random, other: Picture, golden: Picture) -> Iterator[Change]:
    """`other` is the golden again, or the same frame from another rasteriser."""
    size = chance.randrange(12, min(golden.size) // 5)
    shape = chance.choice(["box", "text", "star", "oval", "textured"])
    colours = [tuple(chance.randbytes(3)) for _ in range(2)]
    seed = chance.random()
    thing, recoloured = (sprite(random.Random(seed), shape, size, each) for each in colours)
    reach = chance.choice([3, size // 2, size])
    dx, dy = chance.choice([-1, 1]) * chance.randint(1, reach), chance.randint(-reach, reach)
    x = chance.randrange(size, golden.width - 3 * size)
    y = chance.randrange(size, golden.height - 2 * size)
    box, had = (x, y, thing.width, thing.height), drawn(golden, thing, x, y)
    gone, new = {"kind": "object-missing"}, {"kind": "object-added"}
    yield Change("object missing", other, had, [gone], box)
    yield Change("object added", drawn(other, thing, x, y), golden, [new], box)
    yield Change("object moved", drawn(other, thing, x + dx, y + dy), had,
                 [{"kind": kind, "dx": dx, "dy": dy} for kind in ("region-moved", "shifted")])
    if shape != "textured":
        yield Change("colour replaced", drawn(other, recoloured, x, y), had,
                     [{"kind": "colour-replaced"}], box)
    decoy = chance.choice([thing.resize((thing.width * 5 // 4, thing.height)),
                           thing.rotate(25, Image.BICUBIC),
                           thing.filter(ImageFilter.GaussianBlur(2)),
                           sprite(chance, "text" if shape == "text" else "star", size, colours[0])])
    yield Change("object reshaped, which has no cause", drawn(other, decoy, x, y), had, [])


def row_changes(chance: random.Random, other: Picture, golden: Picture) -> Iterator[Change]:
    width, height = golden.size
    y, count = chance.randrange(height // 8, height // 2), chance.randrange(2, height // 6)
    taller = Image.new("RGBA", (width, height + count), tuple(chance.randbytes(3)))
    taller.paste(other.crop((0, 0, width, y)))
    taller.paste(other.crop((0, y, width, height)), (0, y + count))
    if chance.random() < 0.5:
        taller = taller.crop((0, 0, width, height))
    yield Change("rows inserted", taller, golden, [{"kind": "rows-inserted", "dy": count}])
    yield Change("rows removed", golden, taller, [{"kind": "rows-removed", "dy": -count}])


def two_changes(chance: random.Random, other: Picture, golden: Picture) -> Iterator[Change]:
    def each_colour(curve: Callable[[int], float]) -> Picture:
        return other.point([round(curve(value)) for value in range(256)] * 3 + list(range(256)))

    red, green, blue, alpha = other.split()
    colour, made = chance.choice([
        ("channels-swapped", Image.merge("RGBA", (blue, green, red, alpha))),
        ("srgb-linear", each_colour(lambda value: 255 * math.pow(value / 255, 2.2))),
        ("brightness", each_colour(lambda value: 0.8 * value))])
    moves: list[tuple[Cause, Picture]] = [
        ({"kind": "flipped-vertically"}, made.transpose(Image.FLIP_TOP_BOTTOM)),
        ({"kind": "flipped-horizontally"}, made.transpose(Image.FLIP_LEFT_RIGHT)),
        ({"kind": "shifted", "dx": 2, "dy": -1}, ImageChops.offset(made, 2, -1))]
    move, made = chance.choice(moves)
    yield Change("a move and a change of colour", made, golden, [move, {"kind": colour}])


def changes(seed: str, other: Picture, golden: Picture) -> Iterator[Change]:
    for make in local_changes, row_changes, two_changes:
        yield from make(random.Random(seed), other, golden)
