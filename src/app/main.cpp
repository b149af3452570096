#include <CLI/CLI.hpp>

#include "app/failure.hpp"

namespace {

int dispatch(int argc, char** argv) {
  CLI::App app("Radiation transport on GPUs", "fluence");
  app.set_version_flag("--version", fluence::version());
  app.require_subcommand(1);

  fluence::RunRequest request;
  std::string input;
  std::string output;
  CLI::App* const run = app.add_subcommand("run", "Solve a problem and write its results");
  CLI::App* const check =
      app.add_subcommand("check", "Validate a problem; print its sizes and the memory needed");
  for (CLI::App* const command : {run, check}) {
    command->add_option("input", input, "The problem, as TOML")->required();
    // One call for each --set, so that a list such as [1,0,0] arrives whole.
    command
        ->add_option_function<std::string>(
            "--set", [&](std::string const& each) { request.overrides.push_back(each); },
            "Change a key of the input; may be repeated")
        ->type_name("SECTION.KEY=VALUE")
        ->trigger_on_parse();
  }
  run->add_option("-o,--output", output, "The HDF5 file of results (default: the input's name.h5)");
  run->add_flag("--restart", request.restart, "Continue from a checkpoint (none are written yet)");

  std::string geometry;
  std::string rays;
  CLI::App* const trace = app.add_subcommand("trace", "List the volumes that rays cross, as CSV");
  trace->add_option("geometry", geometry, "The detector, as GDML")->required();
  trace->add_option("rays", rays, "CSV with the columns x,y,z,dx,dy,dz, in cm")->required();

  try {
    app.parse(argc, argv);
  } catch (CLI::ParseError const& fault) {
    return app.exit(fault) == 0 ? fluence::exit_done : fluence::exit_bad_input;
  }
  if (trace->parsed()) return fluence::trace(geometry, rays);
  request.input = input;
  request.output = output;
  return run->parsed() ? fluence::run(request) : fluence::check(request);
}

}  // namespace

int main(int argc, char** argv) {
  int status = fluence::exit_done;
  fluence::Failure const failure = fluence::attempt([&] { status = dispatch(argc, argv); });
  return failure.status != fluence::exit_done ? failure.report() : status;
}
