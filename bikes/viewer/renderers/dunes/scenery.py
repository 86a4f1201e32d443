"""The colours of the sky and the ground, as a function of distance."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bikes.dunes import Track
from bikes.viewer.graphics.style import Colour, mix_colours, parse_colours

STAGE_LENGTH = 200.0  # m from one sky to the next
_BLEND_FRACTION = 0.55  # of a stage, at its end
_STAGES_PER_GROUND = 3
_TO_GREY = np.array([[0.3, 0.3, 0.3, 0], [0.6, 0.6, 0.6, 0], [0.1, 0.1, 0.1, 0], [0, 0, 0, 1]])


class Sky(NamedTuple):
    """A time of day. Heights are fractions of the frame's, from its top."""

    gradient: Colour  # from the zenith to the horizon
    ridges: Colour  # lit, far to near; shaded, far to near; then the nearest one's foot
    accents: Colour  # high clouds, low clouds, the sun's halo and the sun
    light: Colour  # the gain and the offset that it applies to the ground's colours
    sun_y: float
    moon_y: float = 0.7
    stars: float = 0.0  # 1 is a few near the zenith, and 2 fills the sky
    aurora: float = 0.0  # opacity
    greyness: float = 0.0  # how far the ground loses its own hue before `light` applies

    @property
    def darkness(self) -> float:
        """1 at night, and 0 while dark shapes show against the sky."""
        return min(1.0, max(0.0, (self.stars - 1.5) / 0.2))


class Ground(NamedTuple):
    """The colours of each material, from light to dark."""

    sand: Colour  # crest, lit, shaded, body, deep
    rock: Colour  # edge, lit, body, shadow
    dust: Colour = parse_colours("#ffdca8")
    boulder: Colour = parse_colours("#f1e6dc #bdb0ac #8a7c88 #3d2f45")
    soft_sand: Colour = parse_colours("#fffdf0 #fff3c4 #f0d795 #b98a4e")
    slick_rock: Colour = parse_colours("#ffffff #a9dcf0 #5589b8 #353f70")


class Scenery(NamedTuple):
    sky: Sky
    ground: Ground  # under the sky's light
    mesas: float  # 0 for far dunes, up to 1 for flat-topped ridges


def _parse_sky(gradient: str, ridges: str, accents: str, light: str, **fields: float) -> Sky:
    return Sky(*map(parse_colours, (gradient, ridges, accents, light)), **fields)  # type: ignore[arg-type]


# The nearest ridge is never darker than at sunset, so that black tyres show against it.
_SKIES = (
    _parse_sky(  # sunset
        "#231a4a #54306e #b1507a #f28b68 #ffd39a #ffd39a",
        "#f0a383 #d47f76 #a05a6c #d9857f #a75f76 #6b4166 #3a2750",
        "#e98a9a #ffd0a0 #ffd9a0 #fff6dc", "#ffffff #000000", sun_y=0.385, stars=1.0,
    ),
    _parse_sky(  # dusk
        "#120f38 #25205e #4c3586 #a1508f #f58a78 #f58a78",
        "#a9679c #835694 #65498a #8c5796 #6a4788 #4d3a76 #2e2552",
        "#8a6ac0 #f08aa0 #ff8a70 #ff9d78", "#dcb8c0 #0c0620", sun_y=0.5, moon_y=0.38, stars=1.4,
    ),
    _parse_sky(  # night
        "#050820 #0a1238 #132255 #21397a #3d5ea3 #3d5ea3",
        "#5878b8 #4c68a8 #46599a #42609f #3b528f #34437c #222a56",
        "#30458a #4a66b0 #3d5ea3 #ff9d78", "#b0d0ff #000428",
        sun_y=0.8, moon_y=0.25, stars=2.0, greyness=0.65,
    ),
    _parse_sky(  # dawn
        "#27407e #4a6fae #93a2cf #f3b9bd #ffe9b8 #ffe9b8",
        "#ecc0c0 #c5a0bc #9581ae #cdaac4 #a188b4 #6e6398 #423c6c",
        "#ffc4d0 #fff0d0 #ffe2b0 #fffbe8", "#f0e4e8 #0c0c20", sun_y=0.44, stars=0.4,
    ),
    _parse_sky(  # day
        "#1c62b8 #3584d4 #62ace6 #a3d5f0 #e6f3ee #e6f3ee",
        "#d3cbd6 #cfaaa8 #b9857e #b4b7d2 #a993ab #8a6a84 #55405e",
        "#ffffff #ffffff #ffffff #fffff4", "#fffff0 #0a0c08", sun_y=0.24,
    ),
    _parse_sky(  # dust haze
        "#7a4a32 #a8683a #d0904a #e8b364 #f3d08a #f3d08a",
        "#e6ba78 #cf9c62 #ac764e #dcab6c #bb8656 #8a5a44 #54352f",
        "#f0c888 #ffe6b0 #ffe9b8 #fff3d0", "#f4ecc8 #0c0804", sun_y=0.31,
    ),
    _parse_sky(  # crimson sunset
        "#2a0c28 #661536 #b92a3a #f2602f #ffb648 #ffb648",
        "#e8744a #bd4c48 #8e3c50 #cf5645 #96384a #642e4c #38203c",
        "#ff6a50 #ffc060 #ffb040 #ffe9a0", "#f8d0c0 #080008", sun_y=0.43, stars=0.5,
    ),
    _parse_sky(  # green twilight
        "#0a1c38 #0f3c58 #1d7078 #62b092 #e6e6a0 #e6e6a0",
        "#74ac98 #538c88 #426e7c #589488 #3e7278 #32546a #203450",
        "#5ab0a8 #e0f0b0 #e6e6a0 #ffe9a0", "#b8d8d0 #040c14", sun_y=0.62, moon_y=0.33, stars=1.3,
    ),
    _parse_sky(  # aurora
        "#04061c #080f2e #0d1f42 #143a58 #256a74 #256a74",
        "#468c94 #417488 #405e80 #33707f #325a74 #31486a #1e2848",
        "#143a58 #256a74 #256a74 #ffe9a0", "#a8e0e0 #00081c",
        sun_y=0.8, stars=2.0, aurora=1.0, greyness=0.3,
    ),
    _parse_sky(  # violet dawn
        "#35286e #6a4aa8 #b87cc8 #fbb0c4 #ffe4d0 #ffe4d0",
        "#efb4d0 #c890c4 #9870b0 #d69ccb #a478b8 #6f5596 #40336a",
        "#ffc0e8 #fff0e0 #ffe0e0 #ffffff", "#f8e0f0 #080418", sun_y=0.41, stars=0.6,
    ),
    _parse_sky(  # turquoise day
        "#0f7fa8 #25a3c0 #62c8d0 #b0e8dc #fbf6d8 #fbf6d8",
        "#cfe0cc #a8c0b4 #7f9c9c #aed0c8 #86a8ac #5c7a8a #384c64",
        "#ffffff #ffffff #fffbe0 #ffffff", "#ffffff #080a08", sun_y=0.26,
    ),
)  # fmt: skip
# Sand, rock and `Scenery.mesas`. The cycle's length is coprime to the skies', so pairs vary.
_GROUNDS = (
    ("#fff1c9 #ffd08a #d98550 #c9744a #6e3a46", "#ffd9b0 #c47560 #84444c #4a2638", 0.0),
    ("#ffd2a8 #f59a62 #c85a3c #b44c38 #5c2834", "#fff0d8 #dcb694 #a87c6c #503038", 1.0),
    ("#f6f0f4 #d9cfdc #a496b4 #9485a8 #4a3f66", "#ffd8b0 #cc8458 #96543f #48282f", 0.3),
    ("#f0e6dc #aaa09c #756c74 #625a68 #2e2838", "#ffc898 #c46a44 #8c4034 #3e1e28", 0.7),
    ("#fff0b0 #eec860 #bf9038 #a87c38 #54402f", "#fff8f0 #c8b4b0 #8c7880 #342a40", 0.5),
)


def compute_scenery(track: Track, x: float) -> Scenery:
    """Return the scenery at `x` m. It is constant on a finite track without obstacles."""
    is_varied = track.is_endless or track.has_obstacles
    stage, fraction = divmod(max(0.0, x) / STAGE_LENGTH * is_varied, 1)
    start, blend = _create_stage(int(stage)), 1 - (1 - fraction) / _BLEND_FRACTION
    if blend <= 0:
        return start
    end, weight = _create_stage(int(stage) + 1), blend * blend * (3 - 2 * blend)
    sky = Sky._make(a + (b - a) * weight for a, b in zip(start.sky, end.sky, strict=True))  # type: ignore[operator]
    colours = (a + (b - a) * weight for a, b in zip(start.ground, end.ground, strict=True))
    return Scenery(sky, Ground(*colours), start.mesas + (end.mesas - start.mesas) * weight)


@lru_cache(maxsize=8)
def _create_stage(index: int) -> Scenery:
    sky = _SKIES[index % len(_SKIES)]
    sand, rock, mesas = _GROUNDS[max(0, index - 1) // _STAGES_PER_GROUND % len(_GROUNDS)]
    gain, offset = sky.light
    unlit = Ground(parse_colours(sand), parse_colours(rock))
    dimmed = [mix_colours(colours, colours @ _TO_GREY, sky.greyness) for colours in unlit]
    lit = [np.minimum(colours * gain + offset, 1) for colours in dimmed]
    # Materials that identify an obstacle keep most of their own colour under any light.
    lit[3:] = [mix_colours(a, b, 0.6) for a, b in zip(lit[3:], unlit[3:], strict=True)]
    return Scenery(sky, Ground(*lit), mesas)
