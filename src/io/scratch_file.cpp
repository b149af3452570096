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

void ScratchFile::read(std::size_t offset, std::span<std::byte> to) const {
  for (std::size_t done = 0; done < to.size();) {
    ssize_t const count =
        pread(file_.number, &to[done], to.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail("read", count < 0 ? errno : EIO);
    done += count;
  }
}

void ScratchFile::write(std::size_t offset, std::span<std::byte const> from) const {
  for (std::size_t done = 0; done < from.size();) {
    ssize_t const count =
        pwrite(file_.number, &from[done], from.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail("write", count < 0 ? errno : ENOSPC);
    done += count;
  }
}

void ScratchFile::fail(char const* action, int error) const {
  throw std::runtime_error(fmt::format(
      "cannot {} a scratch file of {:.1f} MB in {}: {}; make room there, or name another directory "
      "in sweep.scratch",
      action, 1e-6 * bytes_, directory_.string(), std::generic_category().message(error)));
}

}  // namespace fluence::io
