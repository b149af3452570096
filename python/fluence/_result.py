"""Hands the library's results to the analysis package."""

from fluence import _core
from fluence_analysis import Result, load
from fluence_analysis.result import from_image


def wrap(result: _core.Result) -> Result:
    image = result.image()
    return from_image(image) if image else load(result.path())
