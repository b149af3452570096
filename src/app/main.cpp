#include <CLI/CLI.hpp>

#include "app/report.hpp"
#include "core/error.hpp"
#include "exec/shut_down.hpp"

namespace {

/// Scripts pad their numbers with zeros, and CLI11 would take 010 for octal.
std::string without_padding(std::string number) {
  while (number.size() > 1 && number[0] == '0') number.erase(0, 1);
  return number;
}

void add_check_options(CLI::App& check, fluence::CheckOptions& options) {
  check
      .add_option("--overlap-rays", options.overlap_rays,
                  "Through each daughter and each pair of neighbours; 0 skips the search")
      ->transform(without_padding)
      ->check(CLI::Range(0, 1'000'000'000));
  check.add_option("--overlap-tolerance", options.overlap_tolerance,
                   "The depth to ignore (default: 10 nm)");
  check.add_flag("--strict", options.strict, "Fail if volumes overlap or protrude");
  check.add_flag("--graph", options.graph, "Print the actions of a transport step, in order");
  CLI::Option* const ranks =
      check
          .add_option("--ranks", options.ranks,
                      "Simulate a radiation step on so many ranks, as 4,16,64")
          ->delimiter(',')
          ->transform(without_padding)
          ->allow_extra_args(false);
  check
      .add_option("--zones-per-rank", options.zones_per_rank,
                  "Simulate the mesh refined to so many zones for each rank")
      ->transform(without_padding)
      ->check(CLI::Range(1, 100'000'000))
      ->needs(ranks);
  check
      .add_option_function<std::string>(
          "--timings", [&options](std::string const& text) { options.timings = text; },
          "Simulate with the times in this result of one rank (default: an H100's)")
      ->needs(ranks);
  check
      .add_option("--network", options.network,
                  "Simulate this latency in s and bandwidth in bytes/s, as 40e-6,25e9")
      ->needs(ranks);
}

CLI::App* add_slice(CLI::App& app, fluence::SliceRequest& request) {
  CLI::App* const slice = app.add_subcommand("slice", "Draw a plane through a detector");
  auto const path = [](std::filesystem::path& target) {
    return [&target](std::string const& text) { target = text; };
  };
  slice
      ->add_option_function<std::string>("geometry", path(request.geometry),
                                         "The detector, as GDML")
      ->required();
  slice->add_option_function<std::string>(
      "-o,--output", path(request.output),
      "A .png, or a .svg with axes and a legend (default: the geometry's name.png)");
  slice->add_option("--plane", request.plane, "The axes that point right and up (default: xy)");
  slice->add_option("--centre,--center", request.centre,
                    "A point, as \"0 0 2 m\" (default: the middle of the world's contents)");
  slice->add_option("--width", request.width, "A length, as \"50 cm\" (default: all the contents)");
  slice->add_option("--height", request.height, "The same (default: as the width)");
  slice->add_option("--pixels", request.pixels, "Along the longer side (default: 1000)")
      ->transform(without_padding);
  slice->add_flag("--by-volume", request.by_volume, "Colour logical volumes, not materials");
  return slice;
}

CLI::App* add_merge(CLI::App& app, std::vector<std::string>& results, std::string& output) {
  CLI::App* const merge =
      app.add_subcommand("merge", "Combine transport runs of one problem with different seeds");
  merge->add_option("results", results, "Their HDF5 files")->required();
  merge->add_option("-o,--output", output, "The HDF5 file of the combined result")->required();
  return merge;
}

[[noreturn]] void refuse_command(CLI::App const& app, std::string const& word) {
  std::vector<std::string> commands;
  for (CLI::App const* const command : app.get_subcommands({})) {
    commands.push_back(command->get_name());
  }
  throw fluence::InputError(
      {"command line"}, "'" + word + "' is not a command",
      fluence::suggest(word, commands, "start with run, check, merge, trace or slice"));
}

int dispatch(int argc, char** argv) {
  CLI::App app("Radiation transport on GPUs", "fluence");
  app.set_version_flag("--version", fluence::version());
  app.require_subcommand(1);

  fluence::RunRequest request;
  std::string input;
  std::string output;
  CLI::App* const run = app.add_subcommand("run", "Solve a problem and write its results");
  CLI::App* const check =
      app.add_subcommand("check", "Validate a problem; print its sizes, memory and overlaps");
  for (CLI::App* const command : {run, check}) {
    command
        ->add_option(
            "input", input,
            command == run ? "The problem, as TOML" : "A problem as TOML, or a detector as GDML")
        ->required();
    // One call for each --set, so that a list such as [1,0,0] arrives whole.
    command
        ->add_option_function<std::string>(
            "--set", [&](std::string const& each) { request.overrides.push_back(each); },
            "Change a key of the input; may be repeated")
        ->type_name("SECTION.KEY=VALUE")
        ->trigger_on_parse();
  }
  run->add_option("-o,--output", output, "The HDF5 file of results (default: the input's name.h5)");
  run->add_flag("--restart", request.restart,
                "Continue a stopped run, or take a finished one to more events or a later time");
  run->add_flag("--resume", request.resume,
                "Continue from a checkpoint of this problem if there is one, and else begin");
  run->add_option("--task", request.task,
                  "The index in a job array, which gives the run its own output and seed")
      ->transform(without_padding);
  fluence::CheckOptions options;
  add_check_options(*check, options);

  std::vector<std::string> results;
  CLI::App* const merge = add_merge(app, results, output);

  std::string geometry;
  std::string rays;
  CLI::App* const trace = app.add_subcommand("trace", "List the volumes that rays cross, as CSV");
  trace->add_option("geometry", geometry, "The detector, as GDML")->required();
  trace->add_option("rays", rays, "CSV with the columns x,y,z,dx,dy,dz, in cm")->required();
  fluence::SliceRequest picture;
  CLI::App* const slice = add_slice(app, picture);

  try {
    app.parse(argc, argv);
  } catch (CLI::ParseError const& fault) {
    if (argc > 1 && argv[1][0] != '-' && app.get_subcommands().empty())
      refuse_command(app, argv[1]);
    return app.exit(fault) == 0 ? fluence::exit_done : fluence::exit_bad_input;
  }
  if (merge->parsed()) return fluence::merge({results.begin(), results.end()}, output);
  if (trace->parsed()) return fluence::trace(geometry, rays);
  if (slice->parsed()) return fluence::slice(picture);
  request.input = input;
  request.output = output;
  return run->parsed() ? fluence::run(request) : fluence::check(request, options);
}

}  // namespace

int main(int argc, char** argv) {
  int status = fluence::exit_done;
  int const failure = fluence::run_alone([&] { status = dispatch(argc, argv); });
  // Now, while the GPU's runtime is still there for them.
  fluence::exec::shut_down();
  fluence::parallel::shut_down();
  return failure != fluence::exit_done ? failure : status;
}
