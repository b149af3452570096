"""The command-line options that the validation and the benchmarks have in common."""

import argparse
import math
import shutil
from pathlib import Path


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return float(text)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def program(text: str) -> str:
    if not shutil.which(text):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return text


def add_program(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fluence", default="build/bin/fluence", help="the program")
    parser.add_argument("--launcher", default="", help="such as 'mpirun -n 2'")


def add_save_or_load(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--save", type=Path, help="a folder in which to keep the results")
    add("--load", type=Path, help="such a folder, in place of running anything")


def add_reference(parser: argparse.ArgumentParser) -> None:
    text = "the folder whose geometry/ has others' detectors"
    parser.add_argument("--reference", type=Path, default=Path("../shared"), help=text)
