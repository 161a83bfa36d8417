"""Writes the inputs of row_norms.cl, or checks its output against NumPy."""

import argparse
import sys

import numpy as np

ROWS, COLUMNS = 64, 1000


def write_inputs() -> None:
    matrix = np.random.default_rng(0).standard_normal((ROWS, COLUMNS), np.float32)
    np.save("matrix.npy", matrix)
    np.save("zeros.npy", np.zeros(ROWS, np.float32))


def check_output() -> None:
    got = np.load("norms.npy")
    want = np.linalg.norm(np.load("matrix.npy").astype(np.float64), axis=1)
    print(f"kernel: {got[:4]} ...\nNumPy:  {want[:4].astype(np.float32)} ...")
    wrong = np.count_nonzero(~np.isclose(got, want, rtol=1e-5, atol=0))
    if wrong:
        sys.exit(f"error: {wrong} of {ROWS} norms are wrong")
    print(f"All {ROWS} norms match NumPy.")


if __name__ == "__main__":
    actions = {"inputs": write_inputs, "check": check_output}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=actions)
    actions[parser.parse_args().action]()
