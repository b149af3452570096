#include "io/output_path.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"

namespace fluence::io {

namespace fs = std::filesystem;

fs::path destination_of(fs::path const& path) {
  constexpr int most_links = 40;  // as in Linux; more are a loop
  std::error_code fault;
  fs::path target = fs::absolute(path, fault);
  for (int links = 0; links < most_links && fs::is_symlink(target, fault); ++links) {
    target = target.parent_path() / fs::read_symlink(target, fault);
  }
  fs::path const destination = fs::weakly_canonical(target, fault);
  return fault ? path : destination;
}

void require_replaceable(fs::path const& path) {
  fs::path const destination = destination_of(path);
  std::error_code fault;
  bool const exists = fs::exists(destination, fault);
  if (!destination.has_filename() || (exists && !fs::is_regular_file(destination, fault))) {
    throw InputError({path.string()}, "this is not an ordinary file",
                     "name another output with -o");
  }
  // Renaming would replace even a file that its owner has protected.
  if (exists && access(destination.c_str(), W_OK) != 0) refuse_output(path, errno);
}

void refuse_output(fs::path const& path, int fault) {
  char const* const remedy = fault == ENOENT                      ? "create the directory, or "
                             : fault == ENOSPC || fault == EDQUOT ? "make room, or "
                             : fault == EACCES                    ? "change the permissions, or "
                                                                  : "";
  throw InputError({path.string()}, fmt::format("cannot write here: {}", std::strerror(fault)),
                   fmt::format("{}name another output with -o", remedy));
}

}  // namespace fluence::io
