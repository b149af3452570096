"""The plots draw the numbers that they should."""

from pathlib import Path

import numpy as np
from cases import CHECKOUT, FAST, RADIATION, Case
from matplotlib import pyplot

import fluence

INPUTS = CHECKOUT / "inputs/transport"


def made_up(energy: float, resolution: float) -> fluence.Result:
    numbers = {
        "tallies/energy/source": 1e5 * energy,
        "counters/events": 100,
        "tallies/events/a/resolution": resolution,
        "tallies/events/a/resolution_error": 0.05 * resolution,
    }
    datasets = {name: fluence.Quantity(np.array(value), "") for name, value in numbers.items()}
    return fluence.Result(Path("made up"), {"solver": "transport"}, datasets)


class Plots(Case):
    def tearDown(self) -> None:
        pyplot.close("all")

    def test_a_fit_finds_its_terms_and_none_is_negative(self) -> None:
        energies = (1, 4, 30, 100)
        fit = fluence.plot.fit_resolution(
            made_up(e, np.hypot(0.1 / e**0.5, 0.02)) for e in energies
        )
        np.testing.assert_allclose([fit.stochastic, fit.constant], [0.1, 0.02])
        self.assertEqual(
            fluence.plot.fit_resolution(made_up(e, 0.1 / e) for e in (1, 2)).constant, 0
        )

    def test_depth_dose_and_a_measurement_share_a_scale(self) -> None:
        result = fluence.run(INPUTS / "depth-dose.toml", FAST | {"run.events": 300})
        axes = fluence.plot.depth_dose(result, ([1, 2, 4], [6, 8, 2])).axes[0]
        dose = result["tallies/meshes/axis/dose"].values.ravel()
        np.testing.assert_allclose(axes.patches[0].get_data().values, 100 * dose / dose.max())
        self.assertEqual(axes.lines[0].get_xydata().tolist(), [[1, 75], [2, 100], [4, 25]])

    def test_pulse_heights_and_probes_are_the_datasets(self) -> None:
        result = fluence.run(INPUTS / "cobalt-60.toml", FAST | {"run.events": 300})
        drawn = fluence.plot.pulse_height(result).axes[0].patches[0].get_data().values
        self.assertAlmostEqual(
            drawn.sum(), result.number("tallies/pulse_heights/crystal/efficiency")
        )
        result = fluence.run(RADIATION, {"probe": [{"name": "a", "position": "1 1 1 um"}]})
        drawn = fluence.plot.probes(result).axes[0].lines[0].get_ydata()
        np.testing.assert_array_equal(drawn, result["history/probes/a/temperature"].values)

    def test_a_showers_tracks_are_joined_and_start_at_the_source(self) -> None:
        figure = fluence.plot.shower(INPUTS / "testem3.toml", {"source.energy": "200 MeV"})
        steps = np.concatenate([each.get_segments() for each in figure.axes[0].collections])
        starts, ends = ({tuple(point) for point in steps[:, side]} for side in (0, 1))
        self.assertGreater(len(steps), 1000)
        self.assertEqual(starts - ends, {(-22, 0)})
