#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace fluence {

/// A place in a user's file.
struct Location {
  std::string file;
  int line = 0;  ///< from 1; 0 when the whole file is meant
};

/// "FILE:LINE", or "FILE" when the whole file is meant.
std::string describe(Location const& where);

/// A fault in what the user supplied. The program reports it and exits with status 2.
class InputError : public std::runtime_error {
 public:
  /// Reads "FILE:LINE: CAUSE; REMEDY".
  InputError(Location const& where, std::string_view cause, std::string_view remedy);
};

/// "did you mean 'X'?" when a known name is close to `name`, else `otherwise`.
std::string suggest(std::string_view name, std::vector<std::string> const& known,
                    std::string_view otherwise);

}  // namespace fluence
