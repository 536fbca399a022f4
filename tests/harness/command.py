import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

SHORT_MATCH = """\
alice: !new sccg field=1 reserves=0
bob: !join
alice: !start
alice: pick Sonic
bob: pick Knuckles
alice: Sonic speed-defend 1
bob: Knuckles speed-defend 9
alice: Sonic attack Knuckles
"""
TO_THE_END = "alice: Sonic attack Knuckles\nbob: end\n" * 20


def run(*command, stdin="", cwd=None, status=0):
    """Runs a program that must end with this status and no traceback."""
    done = subprocess.run(
        list(map(str, command)),
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        timeout=600,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def referee(*arguments, **how):
    return run(sys.executable, "-m", "referee", *arguments, **how)


def first_quick(cases):
    """Return cases for `parametrize`, all but the first marked slow, as each starts a process."""
    return [cases[0], *(pytest.param(*case, marks=pytest.mark.slow) for case in cases[1:])]
