"""The time of a transport run on many ranks, from runs on one. No constant is fitted."""

import math
from dataclasses import dataclass

from benchmarks.measurement import Measurement


@dataclass(frozen=True)
class Link:
    """What a rank's messages cost."""

    latency: float  # seconds, of an exchange with its neighbours or a step of a reduction
    bandwidth: float  # bytes a second


@dataclass(frozen=True)
class TransportModel:
    tail: float  # seconds that a run takes beyond its showers' share, as the last ones die out
    per_shower: float

    @staticmethod
    def of(few: Measurement, many: Measurement) -> "TransportModel":
        showers = many["counters/primaries"] - few["counters/primaries"]
        per_shower = (many["timings/solve"] - few["timings/solve"]) / showers
        tail = few["timings/solve"] - per_shower * few["counters/primaries"]
        return TransportModel(max(tail, 0), per_shower)

    def seconds(self, showers: float, ranks: int, link: Link, tally_bytes: float) -> float:
        # The sums travel as digits of twice their size, up a tree.
        reduction = math.log2(ranks) * (link.latency + 2 * tally_bytes / link.bandwidth)
        return self.tail + self.per_shower * math.ceil(showers / ranks) + reduction
