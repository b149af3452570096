"""Steps the radiation solver, and reads and sets its fields. docs/host-codes.md says more."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fluence import _core
from fluence._context import Communicator, make_context
from fluence._errors import BadInput
from fluence._problem import Overrides, Problem, as_problem

Array = NDArray[np.float64]


@dataclass
class LocalMesh:
    """The zones that one rank owns. Its zones and nodes count from 0."""

    nodes: ArrayLike  # a row of coordinates for each, in cm
    zones: Iterable[Iterable[int]]  # the nodes of each, in Gmsh's order
    node_ids: Iterable[int] = ()  # the same on all ranks that have a node; one rank needs none
    regions: Mapping[str, Iterable[int]] = field(default_factory=dict)  # of zones
    boundaries: Mapping[str, Iterable[Iterable[int]]] = field(default_factory=dict)  # faces' nodes


class StepReport(NamedTuple):
    """What a step did to the whole mesh. The energies are in GJ, and their error is relative."""

    substeps: int
    sweeps: int
    material_energy: float
    radiation_energy: float
    source_energy: float
    inflow_energy: float
    outflow_energy: float
    energy_error: float


class _Field:
    """An array by zone. Reading it gives a copy, and assigning to it sets the solver's."""

    def __init__(self, meaning: str, shape: tuple[int, ...] | None = ()) -> None:
        """`shape` is that of a zone's values, or None if it has one for each group."""
        self.__doc__, self.shape = meaning, shape

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.field = name, _core.Field.__members__[name]

    def shape_in(self, solver: "Solver") -> tuple[int, ...]:
        return (solver.zone_count, *((solver.groups,) if self.shape is None else self.shape))

    def __get__(self, solver: "Solver", owner: type) -> Array:
        if solver is None:
            return self  # for help()
        return np.frombuffer(solver._solver.get(self.field)).reshape(self.shape_in(solver))

    def __set__(self, solver: "Solver", values: ArrayLike) -> None:
        given, shape = np.asarray(values, dtype=float), self.shape_in(solver)
        try:
            given = np.broadcast_to(given, shape)
        except ValueError:
            if given.ndim > 1:  # else the library checks its size, and tells all ranks
                fault = f"{self.name}: the array has the shape {given.shape}; give one of {shape}"
                raise BadInput(fault, is_on_all_ranks=False) from None
        solver._solver.set(self.field, np.ascontiguousarray(given))


class Solver:
    """The radiation solver, for a script or a host code that owns the time loop.

    Units are cm, ns, keV, GJ and g. Each rank has the arrays of its own zones. All ranks make the
    calls and assignments together, and any may read on its own.
    """

    __slots__ = ("_solver",)  # so that a misspelt field is an error

    temperature = _Field("keV")
    density = _Field("g/cm^3")
    heat_capacity = _Field("GJ/cm^3/keV")
    absorption = _Field("1/cm, by zone and group", None)
    scattering = _Field("1/cm, by zone and group", None)
    source = _Field("GJ/cm^3/ns besides the problem's own, by zone and group", None)
    radiation_energy = _Field("GJ/cm^3")
    spectrum = _Field("GJ/cm^3, by zone and group", None)

    # These can only be read.
    material_energy = _Field("GJ/cm^3")
    energy_given = _Field("The GJ that the matter gained in the last step")
    momentum_given = _Field("The g cm/ns that it gained, if the solver `sums_momentum`", (3,))
    flux = _Field("GJ/cm^2/ns", (3,))
    pressure = _Field("Of the radiation, in GJ/cm^3", (3, 3))
    volume = _Field("cm^3")
    centre = _Field("cm", (3,))

    def __init__(
        self,
        problem: Problem,
        overrides: Overrides | None = None,
        *,
        mesh: LocalMesh | None = None,
        sums_momentum: bool = False,
        comm: Communicator | None = None,
    ) -> None:
        """A `mesh` takes the place of the problem's, and each rank keeps its own zones."""
        zones = None if mesh is None else _as_core_mesh(mesh)
        context, given = make_context(comm, progress=False), as_problem(problem, overrides)
        self._solver = _core.RadiationSolver(context, given, zones, sums_momentum)

    def step(self, length: float) -> StepReport:
        """Advances by so many ns, in as many substeps as `time.method` needs."""
        return StepReport(*self._solver.step(length))

    def save(self) -> None:
        """Keeps a copy of the whole state."""
        self._solver.save()

    def undo(self) -> None:
        """Goes back to that copy."""
        self._solver.undo()

    @property
    def suggested_step(self) -> float:
        """The length of a next step that would need no substeps."""
        return self._solver.suggested_step()

    @property
    def time(self) -> float:
        return self._solver.time()

    @time.setter
    def time(self, time: float) -> None:
        self._solver.set_time(time)

    @property
    def nodes(self) -> Array:
        """Assigning to these moves the mesh, and its radiation with it."""
        return np.frombuffer(self._solver.nodes()).reshape(-1, 3)

    @nodes.setter
    def nodes(self, nodes: ArrayLike) -> None:
        self._solver.move_nodes(_as_points(nodes))

    @property
    def zone_count(self) -> int:
        return self._solver.zone_count()

    @property
    def zone_numbers(self) -> NDArray[np.int64]:
        """Those of this rank's zones in the whole mesh."""
        return np.frombuffer(self._solver.zone_numbers(), dtype=np.int64)

    @property
    def group_bounds(self) -> Array:
        """In keV; none if the problem is grey."""
        return np.array(self._solver.group_bounds())

    @property
    def groups(self) -> int:
        return max(len(self._solver.group_bounds()) - 1, 1)


def _as_points(nodes: ArrayLike) -> Array:
    """The coordinates that a reduced geometry lacks may be left out."""
    given = np.asarray(nodes, dtype=float)
    if given.size > 0 and (given.ndim != 2 or given.shape[1] > 3):
        fault = f"the nodes: the array has the shape {given.shape}; give a row for each node"
        raise BadInput(fault, is_on_all_ranks=False)
    points = np.zeros((len(given), 3))
    if given.size > 0:
        points[:, : given.shape[1]] = given
    return points


def _as_core_mesh(mesh: LocalMesh) -> _core.LocalMesh:
    def listed(numbers: Iterable[int]) -> list[int]:
        return [operator.index(number) for number in numbers]

    points = _as_points(mesh.nodes).ravel().tolist()
    try:
        zones = [listed(zone) for zone in mesh.zones]
        counts = [len(zone) for zone in zones]
        return _core.LocalMesh(
            points,
            listed(mesh.node_ids),
            [node for zone in zones for node in zone],
            counts,
            {name: listed(members) for name, members in mesh.regions.items()},
            {name: [listed(face) for face in faces] for name, faces in mesh.boundaries.items()},
        )
    except TypeError:
        fault = "the mesh: a zone, id, region or face is not whole numbers; count them from 0"
        raise BadInput(fault, is_on_all_ranks=False) from None
