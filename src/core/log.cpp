#include "core/log.hpp"

#include <utility>

namespace fluence {
namespace {

thread_local Log const* active_log = nullptr;

}  // namespace

LogScope::LogScope(Log const& log) : outer_(std::exchange(active_log, &log)) {}

LogScope::~LogScope() { active_log = outer_; }

Log const& current_log() {
  static Log const silent;
  return active_log != nullptr ? *active_log : silent;
}

void log_note(std::string text) {
  if (text.empty() || !current_log().note) return;
  if (text.back() == '\n') text.pop_back();
  current_log().note(text);
}

void log_warning(std::string const& message) {
  if (current_log().warning) current_log().warning(message);
}

void log_warnings(std::vector<std::string> const& messages) {
  for (std::string const& message : messages) log_warning(message);
}

}  // namespace fluence
