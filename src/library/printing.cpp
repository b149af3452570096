#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "fluence/context.hpp"

namespace fluence {
namespace {

/// This never throws, so that a log on a full disk cannot end a run.
void put_text(std::string const& text, std::FILE* stream) {
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

}  // namespace

ContextOptions printing() {
  // When Open MPI's mpirun forwards the output, it looks like a terminal even if it goes to a file.
  bool const is_terminal =
      isatty(STDOUT_FILENO) != 0 && std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr;
  return {.on_note = [](std::string const& text) { put_text(text + '\n', stdout); },
          .on_warning =
              [](std::string const& text) { put_text("fluence: warning: " + text + '\n', stderr); },
          .on_progress =
              [is_terminal](ProgressReport const& report) {
                if (!is_terminal) return put_text(report.text + '\n', stdout);
                put_text('\r' + report.text + (report.is_last ? "\x1b[K\n" : "\x1b[K"), stdout);
              },
          .logs_progress = !is_terminal};
}

}  // namespace fluence
