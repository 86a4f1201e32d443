"""The three shader programs that draw everything: triangles, soft-edged shapes and glyphs."""

from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

type Rows = NDArray[np.float32]  # a row per vertex: RGBA, then the program's own values


class ProgramSource(NamedTuple):
    vertex: str
    fragment: str
    layout: str  # of a row, in moderngl's notation
    shading: str = "flat"


# A software renderer pays for each value that it interpolates, and more if in perspective.
_VERTEX = """#version 330 core
uniform vec3 window;  // width and height in px, and px per unit
in vec4 colour, position, form;
%s out vec4 tint;
vec2 corner() {
    int i = gl_VertexID %% 4;
    return vec2(i == 1 || i == 2, i >= 2);
}
void emit(vec2 point) {
    gl_Position = vec4((2.0 * point / window.xy - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    tint = colour;
}
%s
"""
_ATTRIBUTES = "colour", "position", "form"
_FRAGMENT = "#version 330 core\n%s in vec4 tint;\nout vec4 result;\n%s"

# position: x, y in units
TRIANGLES = ProgramSource(
    "void main() { emit(position.xy * window.z); }",
    "void main() { result = tint; }",
    "4f 2f",
    "noperspective",
)

# Every line, disc, ring and panel is a rounded box, whose edge is smoothed from its distance.
# position: the ends of its axis; form: corner radius, stroke, blur, half width less the radius.
# All are in units.
SHAPES = ProgramSource(
    """noperspective out vec2 local; flat out vec4 size; flat out float sharpness;
    void main() {
        vec4 ends = position * window.z, pixels = form * window.z;
        vec2 axis = ends.zw - ends.xy;
        float span = length(axis), blur = pixels.z + 1.5;  // 1.5 px smooth every edge
        axis = span > 1e-4 ? axis / span : vec2(1.0, 0.0);
        size = vec4(0.5 * span, pixels.w, pixels.xy);
        local = (2.0 * corner() - 1.0) * (size.xy + size.z + 0.5 * blur);
        sharpness = 1.0 / blur;
        emit(0.5 * (ends.xy + ends.zw) + local.x * axis + local.y * vec2(-axis.y, axis.x));
    }""",
    """noperspective in vec2 local; flat in vec4 size; flat in float sharpness;
    void main() {
        vec2 past = abs(local) - size.xy;
        float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - size.z;
        outside = max(outside, -outside - size.w);
        result = vec4(tint.rgb, tint.a * smoothstep(-0.5, 0.5, -outside * sharpness));
    }""",
    "4f 4f 4f",
)

# position: corner, size; form: corner in the atlas. All are in px.
GLYPHS = ProgramSource(
    """noperspective out vec2 texel;
    void main() {
        texel = form.xy + corner() * position.zw;
        emit(position.xy + corner() * position.zw);
    }""",
    """uniform sampler2D atlas; noperspective in vec2 texel;
    void main() { result = vec4(tint.rgb, tint.a * texelFetch(atlas, ivec2(texel), 0).r); }""",
    "4f 4f 4f",
)


class Pipeline:
    """Draws quads with one program."""

    def __init__(self, context: moderngl.Context, source: ProgramSource) -> None:
        vertex, fragment, layout, shading = source
        shaders = _VERTEX % (shading, vertex), _FRAGMENT % (shading, fragment)
        self._context, self._program = context, context.program(*shaders)
        self._vertices, self._indices = (context.buffer(reserve=4, dynamic=True) for _ in range(2))
        attributes = self._vertices, layout, *_ATTRIBUTES[: len(layout.split())]
        self._array = context.vertex_array(self._program, [attributes], self._indices)

    def resize(self, width: int, height: int, scale: float) -> None:
        """Set the frame's size, in px, and its `scale`, in px per unit."""
        self._program["window"] = width, height, scale

    def draw(self, vertices: Rows, is_opaque: bool) -> None:
        """Draw a quad for every four `vertices`, blended unless `is_opaque`."""
        self._context.enable_only(self._context.NOTHING if is_opaque else self._context.BLEND)
        index_count = 6 * len(vertices) // 4
        if 4 * index_count > self._indices.size:
            # A quad's two triangles share vertices, which a software renderer then shades once.
            indices = 4 * np.arange(len(vertices) // 2)[:, None] + (0, 1, 2, 0, 2, 3)
            _upload_array(self._indices, indices.astype(np.uint32))
        if index_count:
            _upload_array(self._vertices, vertices)
            self._array.render(vertices=index_count)


def _upload_array(buffer: moderngl.Buffer, values: NDArray[np.generic]) -> None:
    buffer.orphan(values.nbytes)
    buffer.write(values)
