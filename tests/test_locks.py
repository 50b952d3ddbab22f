import subprocess
import sys

import pytest

from genderbridge.errors import UserError
from genderbridge.locks import hold_gpu, hold_study

HOLDER = """
import sys
from pathlib import Path
from genderbridge.locks import hold_gpu, hold_study
hold_study(Path(sys.argv[1]))
print(hold_gpu(Path(sys.argv[1]), 2), flush=True)
sys.stdin.read()
"""


def test_a_study_and_a_gpu_have_one_holder_until_it_is_killed(tmp_path):
    command = [sys.executable, "-c", HOLDER, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        assert holder.stdout.readline() == "0\n"
        assert hold_gpu(tmp_path, 2) == 1
        with pytest.raises(UserError, match="another run"):
            hold_study(tmp_path)
        holder.kill()
    hold_study(tmp_path)
    assert hold_gpu(tmp_path, 2) == 0
