#include <algorithm>
#include <random>

#include "transport/stepping/scored.hpp"

namespace fluence::test {
namespace {

/// Scores light that the test makes up, in a stack of three layers.
class MadeUpLight {
 public:
  explicit MadeUpLight(std::string const& tallies) : problem_(problem_with(tallies)) {}

  /// Photons that a step of a primary has made, and that a layer has detected.
  void detect(std::uint64_t primary, double weight, int layer, double time, double electronvolts,
              int photons) {
    NavigationState const sensor = model_.geometry().view().locate({layer + 0.5, 0, 0});
    DetectedPhoton photon;
    photon.path = sensor.path;
    photon.volume = sensor.volume;
    photon.time = time;
    photon.energy = static_cast<float>(electronvolts * units::ev);
    photon.step = steps_.size();
    detected_.insert(detected_.end(), photons, photon);
    EmittingStep& step = steps_.emplace_back();
    step.history = primary;
    step.weight = weight;
    auto const count = static_cast<std::uint32_t>(photons);
    counts_.push_back({10 * count, 6 * count, count, 3 * count, 0});
  }

  void shuffle() { std::shuffle(detected_.begin(), detected_.end(), std::mt19937(1)); }

  Tallies score() const {
    use_device();
    exec::Profile profile;
    exec::Uploader device;
    Params const params = model_.view(device);
    Stepper stepper(params, OpticsView{}, problem_.stepping, profile);
    stepper.score({device(steps_), device(counts_), device(detected_)});
    return {params.tallies, stepper.sums(params.named.end), problem_.trials()};
  }

  Model const& model() const { return model_; }

 private:
  static Problem problem_with(std::string const& tallies) {
    Problem problem = beam_into(make_stack("G4_Si", 1, 3), Species::electron, 1, 2);
    ask_for(problem, tallies);
    problem.tallies.light = true;
    return problem;
  }

  Problem problem_;
  Model model_{problem_};
  std::vector<EmittingStep> steps_;
  std::vector<PhotonCounts> counts_;
  std::vector<DetectedPhoton> detected_;
};

TEST_CASE("Detected photons count by sensor, time and wavelength, with their weights") {
  MadeUpLight light(R"(
[[sensors]]
volumes = "G4_Si"
per_cell = true
time = { edges = "0 5 10 ns" }
[[sensors]]
volumes = "G4_Si"
time_window = "0 8 ns"
wavelength = { min = "400 nm", max = "500 nm", bins = 2 })");
  // 3 eV is 413 nm, and 2.5 eV is 496 nm.
  light.detect(0, 1, 0, 1, 3, 20);
  light.detect(1, 0.5, 2, 7, 2.5, 40);
  light.detect(1, 1, 2, 12, 3, 6);
  Tallies const tallies = light.score();
  LightTallies const view = light.model().named_tallies().view().light;
  using Values = std::vector<double>;
  CHECK(tallies.totals(view.fates, 0) == Values{460, 276, 46, 138, 0, 660});
  Estimate const detected = tallies.per_primary(view.fates, 0).at(LightTallies::detected);
  CHECK(detected.mean == 23);
  CHECK_THAT(detected.error, WithinRel(3.0, 1e-12));
  CHECK(tallies.totals(view.volumes, 0) == Values{46, 0});
  CHECK(tallies.totals(view.sensors[0].block, 0) == Values{20, 0, 26});
  CHECK(tallies.totals(view.sensors[0].times.block, 0) ==
        Values{0, 20, 0, 0, 0, 0, 0, 0, 0, 0, 20, 6});
  CHECK(tallies.totals(view.sensors[1].block, 0) == Values{20, 0, 20});
  CHECK(tallies.totals(view.sensors[1].wavelengths.block, 0) == Values{0, 20, 20, 0});
  CHECK(!light.model().view().scores_steps());
}

TEST_CASE("Sums of light do not depend on how photons are ordered or grouped") {
  std::string const tallies = "[[sensors]]\nvolumes = 'G4_Si'\ntime = { max = '5 ns' }";
  MadeUpLight together(tallies);
  MadeUpLight apart(tallies);
  for (double const weight : {0.1, 1e3 / 7, -1 / 3.0}) {
    together.detect(0, weight, 1, 1, 3, 333);
    for (int i = 0; i < 111; ++i) apart.detect(0, weight, 1, 1, 3, 3);
  }
  apart.shuffle();
  CHECK((together.score().sums() == apart.score().sums()));
}

}  // namespace
}  // namespace fluence::test
