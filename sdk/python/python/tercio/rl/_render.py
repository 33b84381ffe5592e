"""A plain picture of a view."""

import numpy as np
from numpy.typing import NDArray

from .._arrays import Flag, Units

_WIDEST = 768
_TILES = np.array(
    [(96, 140, 76), (104, 160, 176), (48, 92, 148), (30, 76, 44), (104, 100, 96), (150, 134, 96), (76, 70, 60)]
)
_FOG_LIGHT = np.array([0.25, 0.6, 1.0])
_SEATS = [(235, 64, 52), (66, 135, 245), (40, 220, 200), (170, 80, 220), (250, 230, 60), (250, 150, 40)]
_NEUTRAL = (225, 215, 180)


def render(terrain: NDArray[np.uint8], fog: NDArray[np.uint8], units: Units) -> NDArray[np.uint8]:
    """Draw units as discs and buildings as squares, whose dark top part is the health that they have lost."""
    scale = int(np.clip(_WIDEST // max(terrain.shape), 1, 16))
    cells = (_TILES[terrain] * _FOG_LIGHT[fog][..., None]).astype(np.uint8)
    picture: NDArray[np.uint8] = cells.repeat(scale, axis=0).repeat(scale, axis=1)
    health = units.health / np.maximum(units.max_health, 1)
    for (x, y), owner, share, is_building in zip(
        (units.positions * scale).astype(int), units.owners, health, units.has(Flag.BUILDING), strict=True
    ):
        reach = max(1, scale * (3 if is_building else 1) // 2)
        dy, dx = np.mgrid[-reach:reach, -reach:reach]
        inside = is_building | (np.hypot(dx + 0.5, dy + 0.5) <= reach)
        inside &= (y + dy >= 0) & (y + dy < picture.shape[0]) & (x + dx >= 0) & (x + dx < picture.shape[1])
        light = np.where(dy[inside] + reach + 0.5 < 2 * reach * (1 - share), 0.4, 1.0)
        colour = _SEATS[owner % len(_SEATS)] if owner >= 0 else _NEUTRAL
        picture[y + dy[inside], x + dx[inside]] = light[:, None] * colour
    return picture
