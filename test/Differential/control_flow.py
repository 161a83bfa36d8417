"""Runs random control-flow graphs on Vulkan, and compares them with a reference.

Each module is validated. A graph's seed is all it depends on.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from check_kernel import launch
from differential import ToolError, run
from graph_text import kernel_text
from graphs import OUTPUT_WORDS, expected_rows, generate

LANES = 16


def run_on_driver(graphs):
    """Returns each lane's subgroup, and the outputs by lane, graph and word."""
    with tempfile.TemporaryDirectory() as folder:
        source, module = Path(folder, "graphs.ll"), Path(folder, "graphs.spv")
        source.write_text(kernel_text(graphs))
        run("spv-compile", source, "--target-env=vulkan", "--validate", "-o", module)
        subgroups = np.zeros(LANES, np.uint32)
        outputs = np.zeros((LANES, len(graphs), OUTPUT_WORDS), np.uint32)
        try:
            return launch(module, "graphs", subgroups, outputs, group_size=LANES)
        except (subprocess.SubprocessError, SystemExit) as error:
            raise ToolError(f"spv-run: {error}") from error


def check(graphs):
    """Yields a message for each graph that does not pass."""
    try:
        subgroups, outputs = run_on_driver(graphs)
    except ToolError as error:
        if len(graphs) == 1:
            yield f"{graphs[0].name}: {error}"
            return
        middle = len(graphs) // 2
        found = [*check(graphs[:middle]), *check(graphs[middle:])]
        yield from found or [f"the batch of {graphs[0].name}: {error}"]
        return
    for index, graph in enumerate(graphs):
        rows = zip(
            expected_rows(graph, subgroups.tolist()),
            outputs[:, index].tolist(),
            strict=True,
        )
        for lane, (expected, actual) in enumerate(rows):
            if expected != actual:
                yield f"{graph.name}: lane {lane} has {actual}, not {expected}"
                break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first graph")
    parser.add_argument("--graphs", type=int, default=20)
    parser.add_argument("--batch", type=int, default=10, help="graphs in a module")
    parser.add_argument("--print", action="store_true", help="only print the kernel")
    arguments = parser.parse_args()

    seeds = range(arguments.seed, arguments.seed + arguments.graphs)
    if arguments.print:
        print(kernel_text([generate(seed) for seed in seeds]))
        return 0
    failed = 0
    for first in range(0, len(seeds), arguments.batch):
        batch = seeds[first : first + arguments.batch]
        for message in check([generate(seed) for seed in batch]):
            print(f"failed: {message}", flush=True)
            failed += 1
    print(f"{len(seeds) - failed} passed, {failed} failed")
    return int(failed != 0 or not seeds)


if __name__ == "__main__":
    sys.exit(main())
