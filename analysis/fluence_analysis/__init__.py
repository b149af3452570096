"""Reads, draws and compares Fluence's results. Reading alone does not import matplotlib."""

from fluence_analysis.events import EventBatch, Events
from fluence_analysis.result import AnalysisError, NoDataError, Quantity, Result, load

__all__ = ["AnalysisError", "EventBatch", "Events", "NoDataError", "Quantity", "Result", "load"]
