"""Data sets: a result for each variant of a scene."""

import hashlib
import math
import operator
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from . import _core
from ._index import Index
from ._jobs import Job, run_jobs
from ._scene import Scene, checked


def sweep(
    scene: Scene,
    variants: Iterable[Mapping[str, object]],
    folder: str | os.PathLike[str],
    *,
    format: str = "npz",
    batch_size: int = 64,
    ray: bool = False,
    adapter: int | str | None = None,
    progress: bool = True,
) -> list[dict[str, str]]:
    """Runs each variant to its last frame, and writes its result in `folder`.

    A variant is a dict of settings, as for Scene.changed. `format` is an extension that
    `organza run --out` takes. Up to `batch_size` variants step together, in this process
    or with `ray` on a worker for each GPU. Results that are there already are kept.

    Returns the rows of `folder/index.csv`: for each variant its `file`, `status` ("done" or
    "failed"), `error`, `warnings` and settings.
    """
    # Blender and others that never sweep need not have it.
    from tqdm.auto import tqdm

    folder = Path(folder)
    if operator.index(batch_size) < 1:
        raise ValueError(f"batch_size must be at least 1, not {batch_size}")
    suffix = f".{format.removeprefix('.')}"
    _core.check_outputs(checked(scene)._native, [folder / f"result{suffix}"])

    index = Index(folder)
    groups = _plan(scene, variants, index, suffix)
    total = sum(map(len, groups))
    layout = "{l_bar}{bar}| {total} variants [{elapsed}<{remaining}]"
    index.write()
    try:
        with tqdm(total=total, bar_format=layout, disable=not (progress and total)) as bar:
            if ray and total:
                from . import _ray

                with _ray.connection():
                    size = min(batch_size, math.ceil(total / _ray.workers()[0]))
                    for done, errors in _ray.run(_batches(groups, size), folder, adapter):
                        index.errors |= errors
                        bar.update(done)
            else:
                for jobs in _batches(groups, batch_size):
                    end = bar.n + len(jobs)

                    def advance(share: float, end: float = end) -> None:
                        bar.update(min(share, end - bar.n))

                    index.errors |= run_jobs(jobs, folder, adapter, advance)
                    advance(math.inf)
    finally:
        rows = index.write()
    if progress and (failed := sum(row["status"] == "failed" for row in rows)):
        tqdm.write(
            f"{failed} of {len(rows)} variants failed; see {folder / 'index.csv'}", sys.stderr
        )
    return rows


def _plan(
    scene: Scene, variants: Iterable[Mapping[str, object]], index: Index, suffix: str
) -> list[list[Job]]:
    """Names each variant's file, and groups the missing ones by what can share a batch."""
    groups: dict[object, dict[str, Job]] = defaultdict(dict)
    # Variants that read the same file share one copy of it.
    meshes: dict[bytes, bytes] = {}
    for number, settings in enumerate(variants):
        if not isinstance(settings, Mapping):
            raise TypeError(f"a variant must be a dict of settings, not {settings!r}")
        index.add(settings)
        try:
            variant = scene.changed(settings)
        except (ValueError, TypeError) as error:
            index.refusals[number] = str(error)
            continue
        shared = {path: meshes.setdefault(it, it) for path, it in variant._from_disk.items()}
        source = variant._source.holding(shared)
        file = index.files[number] = source.digest() + suffix
        if not (index.folder / file).exists():
            shapes = [hashlib.sha256(variant.triangles(it).data).digest() for it in variant.cloths]
            kind = (variant.fps, variant.frames, str(variant._native.names()), *shapes)
            groups[kind][file] = Job(source, file)
    return [list(jobs.values()) for jobs in groups.values()]


def _batches(groups: Sequence[Sequence[Job]], size: int) -> list[Sequence[Job]]:
    return [jobs[at : at + size] for jobs in groups for at in range(0, len(jobs), size)]
