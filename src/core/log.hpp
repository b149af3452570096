#pragma once

#include <functional>
#include <string>
#include <vector>

/// What the solvers have to say. They print nothing: it goes to whoever called them.
namespace fluence {

/// Any of its functions may be empty.
struct Log {
  std::function<void(std::string const&)> note;
  std::function<void(std::string const&)> warning;
  std::function<void(double fraction, std::string const& text, bool is_last)> progress;
  bool is_sparse = false;  ///< whether progress comes at growing intervals
};

/// Makes a log the current one while it lives. Without one, nothing is said.
class LogScope {
 public:
  explicit LogScope(Log const& log);
  ~LogScope();
  LogScope(LogScope const&) = delete;
  LogScope& operator=(LogScope const&) = delete;

 private:
  Log const* outer_;
};

Log const& current_log();

/// Some lines, whose last newline is optional. Empty text is left out.
void log_note(std::string text);

void log_warning(std::string const& message);
void log_warnings(std::vector<std::string> const& messages);

}  // namespace fluence
