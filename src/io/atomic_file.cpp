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

namespace {

/// Where a path leads, so that a link keeps pointing at the result.
fs::path destination_of(fs::path const& path) {
  std::error_code fault;
  fs::path const destination = fs::weakly_canonical(fs::absolute(path, fault), fault);
  return fault ? path : destination;
}

/// Returns the system's error, or zero.
int try_to_flush(fs::path const& path, int access) {
  int const descriptor = open(path.c_str(), access);
  int const fault = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  return fault;
}

}  // namespace

void flush_to_disk(fs::path const& path) {
  if (int const fault = try_to_flush(path, O_WRONLY)) {
    throw std::system_error(fault, std::generic_category(), path.string());
  }
}

AtomicFile::AtomicFile(fs::path const& path) : path_(destination_of(path)) {
  std::error_code fault;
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

void AtomicFile::remove_leftovers(fs::path const& path) {
  fs::path const destination = destination_of(path);
  std::string const stem = destination.filename().string() + '.';
  std::error_code ignored;
  for (fs::path const& other : fs::directory_iterator(destination.parent_path(), ignored)) {
    std::string const name = other.filename();
    std::size_t const end = name.find_first_not_of("0123456789abcdef", stem.size());
    if (name.starts_with(stem) && end == stem.size() + 8 && name.substr(end) == ".part") {
      fs::remove(other, ignored);
    }
  }
}

void AtomicFile::commit() {
  flush_to_disk(temporary_);
  fs::rename(temporary_, path_);
  try_to_flush(path_.parent_path(), O_RDONLY);  // the new name; not every file system can
}

void AtomicFile::commit(std::string_view contents) {
  if (!(std::ofstream(temporary_, std::ios::binary) << contents << std::flush)) {
    throw std::runtime_error("cannot write " + path_.string());
  }
  commit();
}

}  // namespace fluence::io
