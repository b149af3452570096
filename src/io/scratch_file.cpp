#include "io/scratch_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

namespace fluence::io {

ScratchFile::ScratchFile(std::filesystem::path directory, std::size_t bytes)
    : directory_(std::move(directory)), bytes_(bytes) {
  std::string name = directory_ / "fluence-scratch-XXXXXX";
  file_.number = mkostemp(name.data(), O_CLOEXEC);
  if (file_.number < 0) fail("create", errno);
  unlink(name.c_str());

  // Passing the process's limit would raise a signal, and a failed reservation may first fill the
  // disk for everyone.
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) {
    fail("reserve", EFBIG);
  }
  std::error_code unknown;
  if (bytes > std::filesystem::space(directory_, unknown).available) fail("reserve", ENOSPC);
  if (fallocate(file_.number, 0, 0, static_cast<off_t>(bytes)) != 0 && errno != EOPNOTSUPP) {
    fail("reserve", errno);
  }
  fcntl(file_.number, F_SETFL, O_DIRECT);
}

ScratchFile::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

template <class Move, class Byte>
void ScratchFile::move_all(Move move, char const* action, int error_if_stuck, std::size_t offset,
                           std::span<Byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    ssize_t const count =
        move(file_.number, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail(action, count < 0 ? errno : error_if_stuck);
    done += count;
  }
}

void ScratchFile::read(std::size_t offset, std::span<std::byte> to) const {
  move_all(pread, "read", EIO, offset, to);
}

void ScratchFile::write(std::size_t offset, std::span<std::byte const> from) const {
  move_all(pwrite, "write", ENOSPC, offset, from);
}

void ScratchFile::fail(char const* action, int error) const {
  throw std::runtime_error(fmt::format(
      "cannot {} a scratch file of {:.1f} MB in {}: {}; make room there, or name another directory "
      "in sweep.scratch",
      action, 1e-6 * bytes_, directory_.string(), std::generic_category().message(error)));
}

}  // namespace fluence::io
