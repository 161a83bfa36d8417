"""Launches kernels through spv-run and checks their results.

    check_kernel.py MODULE.spv SCRIPT [--prefix PY]

runs SCRIPT with `np`, `launch`, `expect`, `Bound`, `Image` and `local` in scope.
A file that is not Python holds its script in comments that start with `PY:`. The
script fails if it compares nothing. Tests can also import this module.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

TIME_LIMIT_SECONDS = 300


@dataclass
class Image:
    texels: np.ndarray
    normalized: bool = False


@dataclass
class Bound:
    """An argument for a descriptor, by its set and binding."""

    set: int
    binding: int
    argument: object


def local(size):
    """Workgroup memory of `size` bytes."""
    return f"local={size}"


def _spell_value(value):
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return f"bytes={value.hex()}"
    if isinstance(value, np.generic):
        return f"bytes={value.tobytes().hex()}"
    raise TypeError(f"{value!r} has no size; write it as np.int32(...) or the like")


def _run_to_fault(command, pattern):
    run = subprocess.run(
        [*command, "--save-on-fault"],
        check=False,
        stderr=subprocess.PIPE,
        text=True,
        timeout=TIME_LIMIT_SECONDS,
    )
    if run.returncode != 1 or not re.search(pattern, run.stderr):
        raise AssertionError(f"expected a fault like {pattern!r}, not {run.stderr!r}")


def launch(
    module,
    entry,
    *arguments,
    groups=1,
    group_size=None,
    offset=None,
    push=None,
    fault=None,
):
    """Returns the contents of each buffer and image after the launch.

    An argument is an array (a buffer), an `Image`, a NumPy scalar or bytes (a
    value), or a string in spv-run's own syntax. None of them is changed. `push`
    and the arguments that are `Bound` fill a shader's own resources. With `fault`,
    the kernel must trap, and the report must match that regular expression.
    """
    command = ["spv-run", str(module), "--entry", entry]
    grid = {"--groups": groups, "--group-size": group_size, "--global-offset": offset}
    for option, extent in grid.items():
        if extent is not None:
            command += [option, ",".join(map(str, np.atleast_1d(extent)))]
    if push is not None:
        command.append(f"push={_spell_value(push)}")
    with tempfile.TemporaryDirectory() as folder:
        outputs = []
        for index, argument in enumerate(arguments):
            form, value = "", argument
            if isinstance(value, Bound):
                form, value = f"{value.set}:{value.binding}=", value.argument
            if isinstance(value, Image):
                form += "norm-image=" if value.normalized else "image="
                value = value.texels
            if isinstance(value, np.ndarray):
                source = Path(folder, f"in{index}.npy")
                np.save(source, value)
                outputs.append(Path(folder, f"out{index}.npy"))
                command.append(f"{form}{source}:{outputs[-1]}")
            else:
                command.append(form + _spell_value(value))
        sys.stdout.flush()
        if fault:
            _run_to_fault(command, fault)
        else:
            subprocess.run(command, check=True, timeout=TIME_LIMIT_SECONDS)
        return [np.load(output) for output in outputs]


def _match_floats(got, want, rtol, atol, ulps):
    with np.errstate(all="ignore"):
        want = want.astype(got.dtype)
        same = got == want
        if got.dtype.kind == "f":
            same &= np.signbit(got) == np.signbit(want)
        same |= np.isnan(got) & np.isnan(want)
        if not (rtol or atol or ulps):
            return same
        wide = np.result_type(got.dtype, np.float64)
        size = np.abs(want)
        slack = atol + rtol * size.astype(float) + ulps * np.spacing(size).astype(float)
        error = np.abs(got.astype(wide) - want.astype(wide))
        return same | (np.isfinite(want) & np.isfinite(got) & (error <= slack))


def expect(got, want, *, rtol=0, atol=0, ulps=0):
    """Fails unless `got` has the values of `want`, an array or a single number.

    Floats are rounded to the type of `got`. Without a tolerance they must be
    equal, in the sign of zero too; a NaN matches any NaN.
    """
    got = np.asarray(got)
    # As objects, integers of either signedness compare exactly.
    want = np.asarray(want, object if got.dtype.kind in "iu" else None)
    if want.ndim == 0:
        want = np.broadcast_to(want, got.shape)
    if got.shape != want.shape or got.size == 0:
        raise AssertionError(f"cannot compare shapes {got.shape} and {want.shape}")
    got, want = np.atleast_1d(got, want)
    if got.dtype.kind in "fc":
        matches = _match_floats(got, want, rtol, atol, ulps)
    else:
        matches = got == want
    wrong = np.argwhere(~matches).tolist()
    if wrong:
        lines = [f"{at}: got {got[*at]}, expected {want[*at]}" for at in wrong[:8]]
        heading = f"{len(wrong)} of {got.size} values are wrong"
        raise AssertionError("\n  ".join([heading, *lines]))


def _read_script(path, prefix):
    text = path.read_text()
    if path.suffix == ".py":
        return text
    # Other lines stay as blanks, so that a traceback gives the test's own line.
    marker = re.compile(rf"\s*(?://|;|#) {re.escape(prefix)}: ?(.*)")
    matches = map(marker.match, text.splitlines())
    return "\n".join(match[1] if match else "" for match in matches)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", type=Path)
    parser.add_argument("script", type=Path)
    parser.add_argument("--prefix", default="PY")
    options = parser.parse_args()

    comparisons = 0

    def counting_expect(*values, **tolerances):
        nonlocal comparisons
        comparisons += 1
        expect(*values, **tolerances)

    scope = {
        "np": np,
        "launch": partial(launch, options.module),
        "expect": counting_expect,
        "Bound": Bound,
        "Image": Image,
        "local": local,
    }
    script = _read_script(options.script, options.prefix)
    exec(compile(script, options.script, "exec"), scope)
    if comparisons == 0:
        sys.exit(f"{options.script}: the script never calls expect()")


if __name__ == "__main__":
    main()
