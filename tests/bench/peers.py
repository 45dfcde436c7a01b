#!/usr/bin/python3
"""Time Patchscope, JAX and PyTorch in turn: peers.py PATCHSCOPE PYTHON_WITH_PEERS.

    micromamba create -y -p build/peers -c conda-forge python=3.11 jax 'jaxlib=*=cpu*' pytorch-cpu
    tests/bench/peers.py build/release/bin/patchscope build/peers/bin/python
"""
import json
import statistics
import subprocess
import sys
from pathlib import Path

ROUNDS, SECONDS = 3, "1"
UNITS = {"bilinear": "steps", "mcrbm": "steps", "field": "pixels", "learner": "patches"}


def main(program: str, python: str) -> None:
    loops = str(Path(__file__).with_name("peer_loops.py"))
    bench = [program, "bench", "--json", "--seconds", SECONDS]
    commands = {
        "Patchscope": bench,
        "Patchscope, 1 thread": [*bench, "--threads", "1"],
        "Patchscope, AVX2": [*bench, "--avx2"],
        "JAX": [python, loops, "jax", SECONDS],
        "PyTorch": [python, loops, "torch", SECONDS],
    }
    rounds = [{name: json.loads(subprocess.check_output(command))
               for name, command in commands.items()} for _ in range(ROUNDS)]

    def median(name: str, key: str) -> float:
        return statistics.median(results[name][key] for results in rounds)

    for loop, unit in UNITS.items():
        key = f"{loop}_{unit}_per_second"
        ours = median("Patchscope", key)
        print(f"{loop}: {ours:,.0f} {unit}/s, "
              f"{median('Patchscope', loop + '_share_of_peak'):.0%} of peak")
        for name in list(commands)[1:]:
            if key in rounds[0][name]:
                print(f"  {ours / median(name, key):.2f} times {name} ({median(name, key):,.0f})")


if __name__ == "__main__":
    main(*sys.argv[1:])
