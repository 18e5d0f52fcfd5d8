"""Times a step from Python beside one from Rust, and counts the copies in reading positions.

The Rust side is `organza bench` from the same wheel, so both run the same compiled code.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
import timeit
import tracemalloc

import organza


def rust_frame(name: str, frames: int, worlds: int) -> float:
    """The mean time of a frame, ms."""
    options = ["--json", f"--frames={frames}", f"--worlds={worlds}", "--repeats=1"]
    command = [sys.executable, "-m", "organza", "bench", name, *options]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return float(report["results"][0]["frame_ms"]["mean"])


def python_frame(scene: organza.Scene, frames: int, worlds: int) -> float:
    """The same from Python."""
    stepper = (
        organza.Batch([scene] * worlds) if worlds > 1 else organza.Simulation(scene)
    )
    started = time.perf_counter()
    for _ in range(frames):
        stepper.step()
    return 1000 * (time.perf_counter() - started) / frames


def compare_steps(name: str, frames: int, worlds: int, rounds: int) -> None:
    scene = organza.Scene.load(name)
    # This compiles the kernels, as the first pass of `organza bench` does.
    python_frame(scene, frames, worlds)
    pairs = [
        (rust_frame(name, frames, worlds), python_frame(scene, frames, worlds))
        for _ in range(rounds)
    ]
    rust, python = map(statistics.median, zip(*pairs))
    excess = sorted(ours / theirs - 1 for theirs, ours in pairs)
    print(f"A frame takes {rust:.2f} ms from Rust and {python:.2f} ms from Python:")
    print(
        f"  {statistics.median(excess):+.1%}, from {excess[0]:+.1%} to {excess[-1]:+.1%}"
    )


def time_the_layer() -> None:
    """A busy machine's noise hides a few percent, so this bounds what Python adds."""
    step = organza.Simulation(organza.Scene(ball=[{"radius": 0.1}])).step
    seconds = statistics.median(timeit.repeat(step, number=1, repeat=1000))
    print(f"A step of a lone ball, which needs no GPU, takes {1e6 * seconds:.0f} µs.")


def count_copies() -> None:
    cloth = {"name": "sheet", "grid": {"size": 1, "vertices": 256}}
    simulation = organza.Simulation(organza.Scene(cloth=[cloth]))
    positions = simulation.positions("sheet")
    # Sees what Python and NumPy allocate, but not the list that the engine fills.
    tracemalloc.start()
    simulation.positions("sheet")
    further = tracemalloc.get_traced_memory()[1] / positions.nbytes
    tracemalloc.stop()
    read, copy = (
        1000 * statistics.median(timeit.repeat(work, number=1, repeat=50))
        for work in (lambda: simulation.positions("sheet"), positions.copy)
    )
    print(
        f"Of {len(positions)} positions that have been read back from the GPU, the engine makes"
    )
    print(
        f"  one copy in the mesh's order in {read:.2f} ms, and Python {further:.3f} more."
    )
    print(f"  NumPy's plain copy takes {copy:.2f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", nargs="?", default="drape")
    parser.add_argument("--frames", type=int, default=30)
    parser.add_argument("--worlds", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    compare_steps(options.scene, options.frames, options.worlds, options.rounds)
    time_the_layer()
    count_copies()


if __name__ == "__main__":
    main()
