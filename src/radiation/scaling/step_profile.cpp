#include "radiation/scaling/step_profile.hpp"

#include "core/error.hpp"
#include "io/result_reader.hpp"

namespace fluence::radiation {

StepProfile read_step_profile(std::filesystem::path const& result, Model const& model,
                              int dimensions) {
  io::ResultReader const file(result);
  if (!file.has("/counters/sweeps") || file.read_list<double>("/timings/solve").size() != 1) {
    throw InputError({file.path()}, "this is not the result of a radiation run on one rank",
                     "run the problem, or a coarser one, without mpirun");
  }
  auto const count = [&](char const* name) {
    std::string const path = std::string("/counters/") + name;
    return static_cast<double>(file.read_value<std::int64_t>(path));
  };
  auto const seconds = [&](char const* phase) {
    return file.read_list<double>(std::string("/timings/") + phase).at(0);
  };
  file.require(count("sweeps") > 0 && count("corners") > 0 && seconds("sweep") > 0,
               "/counters/sweeps", "shows no work");

  std::string const backend = file.text_attribute("backend");
  bool const is_gpu = backend.ends_with("cuda") || backend.ends_with("hip");
  StepProfile profile{is_gpu ? Machine::gpu() : Machine::cpu(1)};
  double const steps = max(count("steps"), 1.0);
  profile.sweeps = count("sweeps") / steps;
  profile.diffusion_iterations = count("diffusion_iterations") / steps;
  profile.rest = (seconds("solve") - seconds("sweep")) / steps / count("corners") / count("groups");

  double const finer = std::pow(count("zones") / model.problem.share.whole.zones, 1.0 / dimensions);
  double const stages = finer * model.schedule.most.levels;
  double const sweep = seconds("sweep") / count("sweeps");
  profile.machine.stage = min(profile.machine.stage, 0.9 * sweep / stages);
  profile.machine.sweep_rate = count("unknowns") / (sweep - stages * profile.machine.stage);
  return profile;
}

}  // namespace fluence::radiation
