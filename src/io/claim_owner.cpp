#include "io/claim_owner.hpp"

#include <fmt/format.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>
#include <vector>

namespace fluence::io {
namespace {

std::string first_line_of(std::string const& file) {
  std::ifstream stream(file);
  std::string line;
  std::getline(stream, line);
  return line;
}

std::string target_of(char const* link) {
  std::error_code ignored;
  return std::filesystem::read_symlink(link, ignored);
}

std::string variable_or_empty(char const* name) {
  char const* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

int number_or_zero(std::string const& text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

struct ProcessStatus {
  bool has_exited = false;  ///< though its parent has not yet collected it
  std::string start;        ///< empty if the process is hidden
};

/// Fields 3 and 22 of /proc/PID/stat, as in proc(5). Field 2 is a name in brackets.
ProcessStatus status_of(int pid) {
  std::string const line = first_line_of(fmt::format("/proc/{}/stat", pid));
  std::istringstream rest(line.substr(line.rfind(')') + 1));
  std::vector<std::string> const fields(std::istream_iterator<std::string>(rest), {});
  if (fields.size() < 20) return {};
  return {fields[0] == "Z" || fields[0] == "X", fields[19]};
}

Liveness liveness_of(int pid, std::string const& start) {
  if (kill(pid, 0) != 0 && errno == ESRCH) return Liveness::dead;
  ProcessStatus const status = status_of(pid);
  if (status.start.empty() || start.empty()) return Liveness::unknown;
  return status.has_exited || status.start != start ? Liveness::dead : Liveness::alive;
}

std::string local_time_now() {
  std::time_t const now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 64> text{};
  std::strftime(text.data(), text.size(), "%F %T %z", localtime_r(&now, &parts));
  return text.data();
}

std::int64_t seconds_since_boot() {
  struct sysinfo system {};
  return sysinfo(&system) == 0 ? system.uptime : INT64_MAX;
}

}  // namespace

ClaimOwner ClaimOwner::this_process() {
  ClaimOwner self;
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  self.host = name.data();
  self.boot = first_line_of("/proc/sys/kernel/random/boot_id");
  self.pid = getpid();
  // A container may be shown the /proc of its host, where the numbers differ.
  if (target_of("/proc/self") == std::to_string(self.pid)) {
    self.namespaces = target_of("/proc/self/ns/pid") + target_of("/proc/self/ns/time");
    self.process_start = status_of(self.pid).start;
  }
  self.cluster = variable_or_empty("SLURM_CLUSTER_NAME");
  self.job = variable_or_empty("SLURM_JOB_ID");
  self.requeues = number_or_zero(variable_or_empty("SLURM_RESTART_COUNT"));
  self.since = local_time_now();
  return self;
}

std::string ClaimOwner::record() const {
  return fmt::format(
      "host={}\nboot={}\nnamespaces={}\npid={}\nprocess_start={}\ncluster={}\njob={}\nrequeues={}\n"
      "since={}\nholds_lock={}\n",
      host, boot, namespaces, pid, process_start, cluster, job, requeues, since, holds_lock);
}

ClaimOwner ClaimOwner::from_record(std::string const& record) {
  std::map<std::string, std::string> values;
  std::istringstream lines(record);
  for (std::string key; std::getline(lines, key, '=');) std::getline(lines, values[key]);
  return {.host = values["host"],
          .boot = values["boot"],
          .namespaces = values["namespaces"],
          .pid = number_or_zero(values["pid"]),
          .process_start = values["process_start"],
          .cluster = values["cluster"],
          .job = values["job"],
          .requeues = number_or_zero(values["requeues"]),
          .since = values["since"],
          .holds_lock = values["holds_lock"] == "true"};
}

std::string ClaimOwner::describe() const {
  if (pid <= 0) return "its record cannot be read";
  return fmt::format("process {} on {}{}, started {}", pid, host,
                     job.empty() ? "" : ", Slurm job " + job, since);
}

Liveness ClaimOwner::seen_from(ClaimOwner const& self, std::int64_t silence) const {
  if (host == self.host && !boot.empty() && !self.boot.empty()) {
    // A machine of the same name that is still running would have been heard since this one booted.
    if (boot != self.boot && silence > seconds_since_boot()) return Liveness::dead;
    if (boot == self.boot && !namespaces.empty() && namespaces == self.namespaces && pid > 0) {
      Liveness const seen = liveness_of(pid, process_start);
      if (seen != Liveness::unknown) return seen;
    }
  }
  // Slurm ends all of a job before it starts it again.
  bool const is_same_job = !job.empty() && job == self.job && cluster == self.cluster;
  return is_same_job && requeues < self.requeues ? Liveness::dead : Liveness::unknown;
}

}  // namespace fluence::io
