"""A small picture with what frames have: a gradient, anti-aliased edges and a filtered texture."""
import functools

import numpy as np

WIDTH, HEIGHT = 160, 112


@functools.lru_cache
def _draw(samples, nearest):
    y, x = (np.mgrid[:HEIGHT * samples, :WIDTH * samples] + 0.5) / samples
    pixels = np.dstack([20 + x * 0.5, 30 + y * 0.6, 110 - x * 0.2])
    pixels[(x - 45) ** 2 + (y - 40) ** 2 < 27 ** 2] = 230, 180, 40
    pixels[(y > 72) & (x * 0.9 + y < 165) & (y - x * 0.3 < 95) & (x > 9)] = 40, 200, 150
    texels = np.random.default_rng(3).uniform(60, 200, (64, 64, 3))
    u, v = x / 3.1 + y / 40, y / 2.7 + x / 50
    if nearest:
        u, v = np.round(u), np.round(v)
    i, j = u.astype(int), v.astype(int)
    across, down = (u - i)[..., None], (v - j)[..., None]
    texture = ((texels[j, i] * (1 - across) + texels[j, i + 1] * across) * (1 - down)
               + (texels[j + 1, i] * (1 - across) + texels[j + 1, i + 1] * across) * down)
    inside = (x - y * 0.2 > 85) & (x < 150) & (y > 12) & (y + x * 0.1 < 80)
    pixels[inside] = texture[inside]
    return pixels.reshape(HEIGHT, samples, WIDTH, samples, 3).mean((1, 3))


def scene(samples=2, nearest=False):
    """Unrounded RGB from 0 to 255."""
    return _draw(samples, nearest).copy()


def rounded(pixels):
    return np.clip(np.round(pixels), 0, 255)


def with_noise(pixels, seed=1):
    """As another rasteriser might draw it: rounded otherwise, and a few edge pixels across."""
    random = np.random.default_rng(seed)
    noisy = pixels + random.uniform(-0.7, 0.7, pixels.shape)
    for step in (1, 0), (-1, 0), (0, 1), (0, -1):
        beside = np.roll(pixels, step, (0, 1))
        crosses = (abs(beside - pixels).max(2) > 60) & (random.random(pixels.shape[:2]) < 0.01)
        crosses[[0, -1]] = crosses[:, [0, -1]] = False
        noisy[crosses] = beside[crosses]
    return noisy


def moved(pixels, dx, dy):
    """With the edge repeated where nothing moves in."""
    height, width = pixels.shape[:2]
    rows, columns = np.arange(height) - dy, np.arange(width) - dx
    return pixels[rows.clip(0, height - 1)][:, columns.clip(0, width - 1)]


def painted(pixels, box, change):
    """`change` is a colour, or a function of the pixels in the box."""
    x, y, width, height = box
    result = pixels.copy()
    area = result[y:y + height, x:x + width]
    area[:] = change(area.copy()) if callable(change) else change
    return result


def with_alpha(pixels, alpha=255):
    return np.dstack([pixels, np.broadcast_to(alpha, pixels.shape[:2])])
