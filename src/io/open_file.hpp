#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

namespace fluence::io {

/// Owns a descriptor, which is negative if the file could not be opened. Calls on such a one fail.
class OpenFile {
 public:
  OpenFile(std::filesystem::path const& path, int flags)
      : number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  ~OpenFile() {
    if (number_ >= 0) close(number_);
  }
  OpenFile(OpenFile const&) = delete;
  OpenFile& operator=(OpenFile const&) = delete;

  operator int() const { return number_; }

 private:
  int number_;
};

}  // namespace fluence::io
