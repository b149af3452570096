"""Reading each event's deposits."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from fluence_analysis import Events, NoDataError, load
from fluence_analysis.curves import spectra
from fluence_analysis.light import by_volume, sensors
from fluence_analysis.summary import light_table
from support import INPUTS, Case


class EventLists(Case):
    def test_a_slice_has_its_own_events_and_primaries(self) -> None:
        tally = "tallies/meshes/m/"
        path = self.write(
            "lists.h5",
            {
                tally + "energy_deposit": np.zeros((2, 1, 3)),
                tally + "events/offsets": [0, 1, 1, 3],
                tally + "events/index": [2, 0, 5],
                tally + "events/energy_deposit": [7.0, 8.0, 9.0],
                "source/primaries/offsets": [0, 2, 3, 4],
                "source/primaries/energy": [10.0, 20.0, 30.0, 40.0],
            },
        )
        events = Events(path)
        batch = events[1:]
        assert_array_equal(batch.dense(), [[[[0, 0, 0]], [[0, 0, 0]]], [[[8, 0, 0]], [[0, 0, 9]]]])
        assert_array_equal(batch.totals(), [0, 17])
        assert_array_equal(batch.primaries["energy"], [30, 40])
        assert_array_equal(events[0].primaries["offsets"], [0, 2])
        self.assertEqual([len(each) for each in events.batches(2)], [2, 1])
        self.assertEqual((len(events[5:]), len(events[-1])), (0, 1))
        with self.assertRaisesRegex(NoDataError, "meshes/m"):
            Events(path, "other")

        result = load(path)
        self.assertNotIn(tally + "events/index", result.datasets)
        assert_array_equal(result[tally + "events/index"].values, [2, 0, 5])
        self.assertIn("events/index", self.command("list", path))

    def test_the_calochallenge_example_averages_to_its_mesh(self) -> None:
        result = self.solve(
            INPUTS / "transport/calochallenge.toml",
            "run.events=3",
            "source.spectrum.energies=['100 MeV', '1 GeV']",
        )
        batch = Events(result.path, "shower")[:]
        self.assertEqual(batch.dense().shape, (3, 9, 16, 45))
        mean = result["tallies/meshes/shower/energy_deposit"].values
        assert_allclose(batch.dense().mean(axis=0), mean, rtol=0, atol=1e-6)
        contained = batch.totals() / batch.primaries["energy"]
        self.assertTrue(np.all((contained > 0.7) & (contained <= 1)), contained)


class Sensors(Case):
    def test_the_light_of_a_tile_is_listed_drawn_and_summed_up(self) -> None:
        problem = INPUTS / "transport/fibre-tile.toml"
        result = self.solve(problem, "run.events=2", "tallies.sensors.0.per_cell=true")
        detected = result["tallies/sensors/fibres/detected"].values
        assert_allclose(Events(result)[:].dense().mean(axis=0), detected)
        counts, *others = sensors(result)
        assert_array_equal(counts.y, detected)
        green = others[-1]
        self.assertEqual((len(others), green.name), (12, "cell 5"))
        self.assertTrue(470 < np.average(green.x, weights=green.y) < 530)
        self.assertIn(f"detected in sensor  {detected.sum():.6g}", str(light_table(result)))
        self.command("light", result.path, "-o", self.folder / "light.png")

        self.assertEqual(by_volume(result)[0].ticks, ("sensor",))
        self.refuses("set physics.optical = true", "light", self.write("dark.h5", {}))


class PulseHeights(Case):
    def test_the_spectrum_of_cobalt_60_is_drawn_with_its_two_peaks(self) -> None:
        result = self.solve(INPUTS / "transport/cobalt-60.toml", "run.events=20000")
        (curve,) = spectra(result)

        def counts_near(energy: float) -> float:
            return float(curve.y[np.abs(curve.x - energy) < 0.02].sum())

        self.assertGreater(min(counts_near(1.17), counts_near(1.33)), 3 * counts_near(1.25))
