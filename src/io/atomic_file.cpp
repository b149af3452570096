#include "io/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>
#include <system_error>

#include "core/error.hpp"

namespace fluence::io {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(fs::path const& path) {
  std::error_code fault;
  path_ = fs::weakly_canonical(path, fault);  // so that a link keeps pointing at the result
  if (fault) path_ = path;
  if (!path_.has_filename() || (fs::exists(path_, fault) && !fs::is_regular_file(path_, fault))) {
    throw InputError({path.string()}, "this is not an ordinary file",
                     "name another output with -o");
  }
  temporary_ = fmt::format("{}.{:08x}.part", path_.string(), std::random_device{}());
  int const descriptor = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (descriptor < 0) {
    throw InputError({path.string()}, fmt::format("cannot write here: {}", std::strerror(errno)),
                     "create the directory, or name another output with -o");
  }
  close(descriptor);
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void AtomicFile::commit() {
  int const descriptor = open(temporary_.c_str(), O_WRONLY);
  int const fault = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (fault != 0) throw std::system_error(fault, std::generic_category(), path_.string());
  fs::rename(temporary_, path_);
}

void AtomicFile::commit(std::string_view contents) {
  if (!(std::ofstream(temporary_, std::ios::binary) << contents << std::flush)) {
    throw std::runtime_error("cannot write " + path_.string());
  }
  commit();
}

}  // namespace fluence::io
