"""Simulates a sweep's variants as batches, in whichever process it is called."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ._batch import Batch, BatchError
from ._device import device
from ._recording import Recording
from ._reports import muted
from ._scene import Scene
from ._source import Source


@dataclass(frozen=True)
class Job:
    """A variant that has no result yet."""

    source: Source
    file: str


def warnings_file(file: str) -> str:
    """Holds a result's warnings, if it has any."""
    return f"{file}.warnings.txt"


def run_jobs(
    jobs: Sequence[Job],
    folder: Path,
    adapter: int | str | None,
    advance: Callable[[float], object],
) -> dict[str, str]:
    """Writes the results of jobs that can share a batch, and returns the errors by file.

    `advance` is told of the work done, in jobs.
    """
    errors: dict[str, str] = {}
    # A wrong adapter is no variant's fault.
    device(adapter)
    with muted():
        if len(jobs) > 1:
            # In a batch, a world has only its share of the buffers, and a scene that is
            # refused takes the others with it. So whatever fails is tried again alone.
            with contextlib.suppress(ValueError):
                _run_batch(jobs, folder, adapter, advance)
        for job in jobs:
            if (folder / job.file).exists():
                continue
            try:
                errors |= _run_batch([job], folder, adapter, advance)
            except ValueError as error:
                errors[job.file] = str(error)
    return errors


def _run_batch(
    jobs: Sequence[Job],
    folder: Path,
    adapter: int | str | None,
    advance: Callable[[float], object],
) -> dict[str, str]:
    batch = Batch([Scene._of(job.source) for job in jobs], adapter=adapter)
    recordings = {i: Recording(world, folder=folder) for i, world in enumerate(batch)}
    frames, errors = batch[0].scene.frames, {}
    for _ in range(frames):
        try:
            batch.step()
        except BatchError as failure:
            for world in failure.errors.keys() & recordings.keys():
                errors[jobs[world].file] = failure.errors[world]
                del recordings[world]
        if not recordings:
            break
        for recording in recordings.values():
            recording.capture()
        advance(len(recordings) / frames)
    for world, recording in recordings.items():
        # The result comes last, since it is the sign that the job is done.
        if lines := batch[world].warnings:
            (folder / warnings_file(jobs[world].file)).write_text("\n".join(lines), "utf-8")
        recording.save(folder / jobs[world].file)
    return errors
