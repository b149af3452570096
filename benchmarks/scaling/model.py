"""The time of a run on many ranks, from runs on one. No constant is fitted to the former."""

import math
from dataclasses import dataclass

from benchmarks.measurement import Measurement

FACE_BYTES = 4 * 8  # of each group and angle: a number at each corner of a face


@dataclass(frozen=True)
class Link:
    """What a rank's messages cost."""

    latency: float  # seconds, of an exchange with its neighbours or a step of a reduction
    bandwidth: float  # bytes a second


@dataclass(frozen=True)
class Partition:
    """How a sphere is divided among ranks, as `fluence check --ranks` tells."""

    zones: float
    faces: float
    stages: float
    balance: float

    def refined(self, factor: float) -> "Partition":
        """With so many times the zones."""
        finer = factor ** (1 / 3)
        return Partition(
            factor * self.zones, finer**2 * self.faces, finer * self.stages, self.balance
        )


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


@dataclass(frozen=True)
class RadiationModel:
    one: Measurement  # on one rank
    stages: float  # of that run
    stage_floor: float = 0  # seconds that a stage takes with next to no zones

    def seconds(self, ranks: int, partition: Partition, link: Link) -> float:
        one = self.one
        size = partition.zones / one["counters/zones"]
        sweeps = one["counters/sweeps"]
        work = one["timings/sweep"] - sweeps * self.stages * self.stage_floor
        sweeping = size * work / partition.balance + sweeps * partition.stages * self.stage_floor

        # Conjugate gradients take iterations in proportion to the zones across the mesh.
        across = math.pow(size * ranks, 1 / 3)
        rest = one["timings/solve"] - one["timings/sweep"] - one["timings/acceleration"]
        computing = sweeping + size * (across * one["timings/acceleration"] + rest)
        if ranks == 1:
            return computing

        # Half of the angles leave through a face. An iteration has 3 exchanges and 2 reductions.
        sent = partition.faces * FACE_BYTES * one["counters/groups"] * one["counters/angles"] / 2
        exchanging = sweeps * (partition.stages * link.latency + sent / link.bandwidth)
        messages = across * one["counters/diffusion_iterations"] * (3 + 2 * math.log2(ranks))
        return computing + exchanging + messages * link.latency
