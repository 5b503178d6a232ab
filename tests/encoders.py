"""Small encoders for PAM, PFM, QOI and TIFF. Each takes an array of rows, pixels and channels."""
import struct
import zlib

import numpy as np


def pam(samples, tuple_type="", maxval=255):
    height, width, depth = samples.shape
    header = f"P7\n# comment\nHEIGHT {height}\nWIDTH {width}\nDEPTH {depth}\nMAXVAL {maxval}\n"
    header += f"TUPLTYPE {tuple_type}\n" * bool(tuple_type) + "ENDHDR\n"
    return header.encode() + samples.astype(">u2" if maxval > 255 else "u1").tobytes()


def pfm(samples, scale=-1.0):
    """Halves make it a PHM."""
    height, width, channels = samples.shape
    letter = "F" if samples.itemsize == 4 else "H"
    header = f"P{letter if channels == 3 else letter.lower()}\n{width} {height}\n{scale}\n"
    stored = samples.dtype.newbyteorder("<" if scale < 0 else ">")
    return header.encode() + samples[::-1].astype(stored).tobytes()


def qoi_code(pixel, before, recent):
    place = int(np.dot(pixel, (3, 5, 7, 11))) % 64
    if recent.get(place) == pixel:
        return [place]
    recent[place] = pixel
    red, green, blue, alpha = ((new - old + 128) % 256 - 128 for new, old in zip(pixel, before))
    if alpha:
        return [0xff, *pixel]
    if all(-2 <= step < 2 for step in (red, green, blue)):
        return [0x40 | red + 2 << 4 | green + 2 << 2 | blue + 2]
    if -32 <= green < 32 and all(-8 <= step - green < 8 for step in (red, blue)):
        return [0x80 | green + 32, red - green + 8 << 4 | blue - green + 8]
    return [0xfe, *pixel[:3]]


def qoi(pixels, linear=False):
    height, width, channels = pixels.shape
    codes, before, recent = [], [0, 0, 0, 255], {}
    for pixel in pixels.reshape(-1, channels).tolist():
        pixel = (pixel + [255])[:4]
        if pixel != before:
            codes.append(qoi_code(pixel, before, recent))
        elif codes and 0xc0 <= codes[-1][0] < 0xfd:
            codes[-1][0] += 1
        else:
            codes.append([0xc0])
        before = pixel
    header = b"qoif" + struct.pack(">IIBB", width, height, channels, linear)
    return header + b"".join(map(bytes, codes)) + bytes(7) + b"\1"


def pack_bits(block, bits, order):
    if bits == 8 * block.itemsize:
        return block.astype(block.dtype.newbyteorder(order)).tobytes()
    digits = block.reshape(len(block), -1, 1) >> np.arange(bits)[::-1] & 1
    return np.packbits(digits.reshape(len(block), -1), axis=1).tobytes()


def tiff_blocks(samples, rows, tile, planar):
    height, width, channels = samples.shape
    across, down = tile or (width, rows)
    if tile:
        samples = np.pad(samples, ((0, -height % down), (0, -width % across), (0, 0)))
    for plane in np.split(samples, channels if planar else 1, axis=2):
        for top in range(0, height, down):
            for left in range(0, width, across):
                yield plane[top:top + down, left:left + across]


def tiff_value(values, order):
    """The type, the count and the bytes of a tag. Floats become fractions."""
    if isinstance(values, bytes):
        return 7, len(values), values
    if isinstance(values[0], float):
        fractions = [part for value in values for part in (round(value * 10000), 10000)]
        return 5, len(values), struct.pack(f"{order}{len(fractions)}I", *fractions)
    kind, letter = (3, "H") if max(values) < 65536 else (4, "I")
    return kind, len(values), struct.pack(f"{order}{len(values)}{letter}", *values)


def tiff(samples, bits=None, order="<", big=False, rows=None, tile=None, planar=False,
         deflate=False, tags=None):
    """`tags` adds to the usual ones or replaces them, and None for a value removes one."""
    height, width, channels = samples.shape
    bits, rows, word = bits or 8 * samples.itemsize, rows or height, 8 if big else 4
    blocks = [pack_bits(block, bits, order) for block in tiff_blocks(samples, rows, tile, planar)]
    blocks = [zlib.compress(block) if deflate else block for block in blocks]
    sizes = [len(block) for block in blocks]
    starts = (2 * word + np.cumsum([0, *sizes[:-1]])).tolist()
    places = ({322: tile[:1], 323: tile[1:], 324: starts, 325: sizes} if tile else
              {273: starts, 278: [rows], 279: sizes})
    tags = {256: [width], 257: [height], 258: [bits] * channels, 259: [8 if deflate else 1],
            262: [1 + (channels > 2)], 277: [channels], 284: [1 + planar], **places,
            338: [2] if channels in (2, 4) else None,
            339: [" uif".index(samples.dtype.kind)] * channels, **(tags or {})}
    data, entries, offset = b"".join(blocks), [], order + ("Q" if big else "I")
    for tag in sorted(tag for tag in tags if tags[tag] is not None):
        kind, count, value = tiff_value(tags[tag], order)
        if len(value) > word:
            data, value = data + value, struct.pack(offset, 2 * word + len(data))
        entries.append(struct.pack(order + "HH", tag, kind) + struct.pack(offset, count) +
                       value.ljust(word, b"\0"))
    version = struct.pack(order + "3H", 43, 8, 0) if big else struct.pack(order + "H", 42)
    return b"".join([b"II" if order == "<" else b"MM", version,
                     struct.pack(offset, 2 * word + len(data)), data,
                     struct.pack(order + ("Q" if big else "H"), len(entries)), *entries,
                     bytes(word)])
