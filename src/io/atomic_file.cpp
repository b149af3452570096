#include "io/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <random>

#include "io/output_path.hpp"

namespace fluence::io {

namespace fs = std::filesystem;

namespace {

/// These two return the system's error, or zero. Over a network, it may come only on closing.
int try_to_flush(fs::path const& path, int access) {
  int const descriptor = open(path.c_str(), access | O_CLOEXEC);
  if (descriptor < 0) return errno;
  int const fault = fsync(descriptor) != 0 && errno != EINVAL ? errno : 0;  // EINVAL: it never can
  return close(descriptor) != 0 && fault == 0 ? errno : fault;
}

int try_to_fill(fs::path const& path, std::string_view contents) {
  errno = EIO;
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  return file ? 0 : errno;
}

void throw_if(int fault) {
  if (fault != 0) throw std::runtime_error(std::strerror(fault));
}

}  // namespace

void flush_to_disk(fs::path const& path) { throw_if(try_to_flush(path, O_WRONLY)); }

AtomicFile::AtomicFile(fs::path const& path) : path_(destination_of(path)) {
  require_replaceable(path);
  temporary_ = fmt::format("{}.{:08x}.part", path_.string(), std::random_device{}());
  int const descriptor = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) refuse_output(path, errno);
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

void AtomicFile::try_out(fs::path const& path) {
  remove_leftovers(path);  // they may be what fills the disk
  AtomicFile const trial(path);
  constexpr std::size_t block = 4096;  // a file system may keep fewer bytes with the name
  int fault = try_to_fill(trial.temporary_, std::string(block, '?'));
  if (fault == 0) fault = try_to_flush(trial.temporary_, O_WRONLY);
  if (fault != 0) refuse_output(path, fault);
}

void AtomicFile::commit() {
  flush_to_disk(temporary_);
  throw_if(std::rename(temporary_.c_str(), path_.c_str()) != 0 ? errno : 0);
  try_to_flush(path_.parent_path(), O_RDONLY);  // the new name; not every file system can
}

void AtomicFile::commit(std::string_view contents) {
  try {
    throw_if(try_to_fill(temporary_, contents));
    commit();
  } catch (std::runtime_error const& fault) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", path_.string(), fault.what()));
  }
}

}  // namespace fluence::io
