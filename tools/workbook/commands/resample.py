"""`resample` and `report`: build the capstone's programs, and become one of them."""

import os
import sys
from argparse import Namespace

from workbook import capstone
from workbook.project import BUILD


def resample(options: Namespace) -> int:
    program = capstone.built_program(capstone.best_preset())
    os.execv(program, [program, *options.program_arguments])


def report(options: Namespace) -> int:
    environment = capstone.torch_environment(capstone.best_preset())
    script = capstone.CHAPTER / "report/decision_report.py"
    out = BUILD / "output/report"
    command = [sys.executable, str(script), str(out), *options.program_arguments]
    os.execve(sys.executable, command, environment)
