#include "radiation/memory_plan.hpp"
#include "radiation/sweep/schedule/sweep_plan.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

// Nothing here allocates what grows with the number of groups.
namespace fluence::test {
namespace {

using namespace radiation;

/// 512 zones, 288 angles and 10,000 groups, but for the settings.
Problem vast_problem(std::vector<std::string> const& settings) {
  Scratch const scratch;
  return read_problem(io::Section::load(scratch.write("in.toml", R"(
mesh.box = { zones = [8, 8, 8], size = "1 1 1 cm" }
angles.order = 16
groups = { count = 10000, min = "0.01 keV", max = "10 keV" }
time = { end = "1 ns", step = "1 ns" }
material = [{ absorption = 1, heat_capacity = 1, temperature = "1 keV" }]
)"),
                                        settings));
}

void check_past_limit(Problem const& problem, std::string const& message) {
  CHECK_THROWS_AS(Model{problem}, InputError);
  CHECK_THROWS_WITH(Model{problem}, mentions(message));
}

}  // namespace

TEST_CASE("A flux of over 2^32 unknowns is planned and cut into slices whole") {
  std::string const mode = GENERATE("resident", "streamed");
  Problem const problem = vast_problem({"sweep.mode=" + mode});
  Model const model(problem);
  MemoryPlan const plan = plan_memory(model, parallel::World::alone());
  constexpr std::size_t bytes = 94'371'840'000;  // 4096 corners x 288 x 10,000 x 8
  CHECK(plan.flux_bytes == bytes);
  CHECK((mode == "resident" ? plan.device_bytes : plan.host_bytes) > bytes);
  CHECK_THAT(describe(model, plan), mentions("94371.9 MB"));

  std::size_t sliced = 0;
  for (auto const& slice : SweepPlan(model.schedule, problem.groups(), plan.batches).slices) {
    sliced += slice.bytes;
  }
  CHECK(sliced == bytes);
}

TEST_CASE("A batch has no more angles than its kernel can count") {
  Problem const problem = vast_problem({"sweep.batch_angles=288"});
  Model const model(problem);
  // The widest hyperplane has 48 zones, each of 24 sides: 2^31 / (48 x 24 x 10,000) = 186.4.
  CHECK(plan_memory(model, parallel::World::alone()).batches.angles == 186);
}

TEST_CASE("Counts past what a rank can index are refused by name") {
  check_past_limit(vast_problem({"mesh.box.zones=[30,30,30]"}),
                   "2.16e+09 corners x groups, and the limit is 2^31");
  // 384 faces of 4 corners, for 144 pairs of angles.
  check_past_limit(vast_problem({"boundary.default=reflecting"}),
                   "2.25e+09 numbers of scalar flux and lagged inflow");
  check_past_limit(vast_problem({"mesh.box.zones=[64,64,64]", "groups.count=1",
                                 "angles={polar=64,azimuthal=64}"}),
                   "8.59e+09 zones x angles, and the limit is 2^33");

  Problem crowded = vast_problem({});
  crowded.boundaries.resize(220'000);
  check_past_limit(crowded, "2.2e+09 materials or boundaries x groups");

  // As on a chess board, with all but 1/8 of its 6 x 256 faces against the other colour.
  Problem chequered = vast_problem({});
  for (int z = 0; z < 512; ++z) chequered.share.owners[z] = (z + z / 8 + z / 64) % 2;
  chequered.bounds.resize(400'001);
  check_past_limit(chequered, "5.38e+08 faces on other ranks x groups, and the limit is 2^29");
}

}  // namespace fluence::test
