#include "fluence/run.hpp"

#include <fmt/format.h>

#include "app/array_task.hpp"
#include "app/report.hpp"
#include "app/signals.hpp"

namespace fluence {

int run(RunRequest const& request) {
  RunSignals const signals;  // first, since starting MPI takes a while
  ContextOptions options = printing();
  options.should_stop = RunSignals::ask_to_stop;
  return run_on_all_ranks(options, [&](Context const& context) {
    Call const call(context);
    call.on_signals_taken(RunSignals::claim);
    Problem problem = read_request(call, request);
    if (request.task) call.together([&] { set_seed_of_task(problem, *request.task); });
    try {
      run(context, problem,
          {output_of_task(request), request.restart, request.resume, request.output.empty()});
    } catch (Interrupted const& stop) {
      // jobscripts/run.sbatch compares this line with that of the attempt before.
      log_note(fmt::format("\nStopped by a signal at {}. Add --restart to continue from {}",
                           stop.progress, stop.checkpoint.string()));
      return exit_stopped;
    }
    if (std::ferror(stdout) != 0) log_warning("some of the standard output could not be written");
    return exit_done;
  });
}

}  // namespace fluence
