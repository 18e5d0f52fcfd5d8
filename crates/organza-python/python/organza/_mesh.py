"""Meshes made of arrays, which a scene reads as it reads files."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import ANY, indices, reals


class Mesh:
    """Arrays that stand in for a mesh's file, wherever a scene takes the path of one."""

    def __init__(
        self,
        points: ArrayLike,
        triangles: ArrayLike,
        *,
        uv: ArrayLike | None = None,
        groups: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        """Copies the arrays.

        points: (vertices, 3), m; or (frames, vertices, 3) for a collider that deforms, or
            a pin's `targets`.
        triangles: (n, 3), counted from 0.
        uv: (vertices, 2), or (n, 3, 2) for each corner. The warp runs along U.
        groups: the triangles of each group, by a name of one word.
        """
        self._points = reals("points", points, np.float64, (ANY, 3), (ANY, ANY, 3)).copy()
        self._triangles = indices("triangles", triangles, (ANY, 3))
        vertices, faces = self._points.shape[-2], len(self._triangles)
        if not (self._points.size and faces):
            raise ValueError("a mesh needs points and triangles")
        if not np.isfinite(self._points).all():
            raise ValueError("points must be finite")
        if (highest := self._triangles.max()) >= vertices:
            raise ValueError(f"triangles: there is no vertex {highest} among {vertices}")
        if self._points.ndim == 3 and (uv is not None or groups):
            raise ValueError("a mesh with frames takes no uv and no groups")

        self._uv = None
        if uv is not None:
            given = reals("uv", uv, np.float64, (vertices, 2), (faces, 3, 2))
            if not np.isfinite(given).all():
                raise ValueError("uv must be finite")
            self._uv = given[self._triangles] if given.ndim == 2 else given.copy()

        self._groups: list[tuple[str, ...]] = [()] * faces
        for name, members in (groups or {}).items():
            if (
                not isinstance(name, str)
                or name.split() != [name]
                or name[0] == "#"
                or name[-1] == "\\"
            ):
                rule = "use one word, which neither starts with # nor ends with \\"
                raise ValueError(f"{name!r} cannot name a group: {rule}")
            for face in np.unique(indices(f"group `{name}`", members, (ANY,))):
                if face >= faces:
                    raise ValueError(f"group `{name}`: there is no triangle {face} among {faces}")
                self._groups[face] += (name,)

    def _files(self, stem: str) -> tuple[str, dict[str, bytes]]:
        """The path for a scene to give, and the files that it stands for."""
        if self._points.ndim == 2:
            return f"{stem}.obj", {f"{stem}.obj": self._obj()}
        faces = np.zeros(len(self._triangles), [("size", "u1"), ("corners", "<u4", 3)])
        faces["size"], faces["corners"] = 3, self._triangles
        header = (
            f"ply\nformat binary_little_endian 1.0\nelement vertex {self._points.shape[1]}\n"
            + "".join(f"property float {axis}\n" for axis in "xyz")
            + f"element face {len(faces)}\nproperty list uchar uint vertex_indices\nend_header\n"
        ).encode()
        return f"{stem}/####.ply", {
            f"{stem}/{frame:04}.ply": header + points.astype("<f4").tobytes() + faces.tobytes()
            for frame, points in enumerate(self._points)
        }

    def _obj(self) -> bytes:
        lines = [f"v {x} {y} {z}" for x, y, z in self._points.tolist()]
        if self._uv is not None:
            lines += [f"vt {u} {v}" for u, v in self._uv.reshape(-1, 2).tolist()]
        present: tuple[str, ...] = ()
        for face, (a, b, c) in enumerate((self._triangles + 1).tolist()):
            if self._groups[face] != present:
                present = self._groups[face]
                lines.append(" ".join(["g", *present]))
            if self._uv is None:
                lines.append(f"f {a} {b} {c}")
            else:
                lines.append(f"f {a}/{3 * face + 1} {b}/{3 * face + 2} {c}/{3 * face + 3}")
        return "\n".join([*lines, ""]).encode()
