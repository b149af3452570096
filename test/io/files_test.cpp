#include "support/files.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "core/text.hpp"
#include "io/result_file.hpp"
#include "io/scratch_file.hpp"
#include "support/catch.hpp"

namespace fluence::test {

TEST_CASE("A result file appears only when it is committed") {
  Scratch const scratch;
  auto const path = scratch.write("out.h5", "earlier");
  bool const commits = GENERATE(false, true);
  {
    io::ResultFile file(path);
    file.write("/a/b", 1.0, "cm");
    CHECK(read_file(path) == "earlier");
    if (commits) file.commit();
  }
  CHECK(read_file(path).starts_with(commits ? "\x89HDF" : "earlier"));
  CHECK(std::distance(std::filesystem::directory_iterator(scratch.path()), {}) == 1);
}

TEST_CASE("A scratch file keeps its blocks, has no name, and says when there is no room") {
  Scratch const scratch;
  constexpr std::size_t block = io::ScratchFile::block;
  io::ScratchFile const file(scratch.path(), 4 * block);
  CHECK(std::filesystem::is_empty(scratch.path()));
  alignas(block) std::array<std::byte, 2 * block> memory{};
  memory.fill(std::byte{7});
  file.write(2 * block, std::span(memory).first(block));
  file.read(block, memory);
  CHECK(std::count(memory.begin(), memory.begin() + block, std::byte{0}) == block);
  CHECK(std::count(memory.begin() + block, memory.end(), std::byte{7}) == block);

  CHECK_THROWS_WITH(io::ScratchFile(scratch.path(), std::size_t{1} << 60),
                    mentions("No space left") && mentions("sweep.scratch"));
  CHECK_THROWS_WITH(io::ScratchFile(scratch.path() / "nowhere", block), mentions("cannot create"));

  // A limit on files stands for a disk that fills during the run.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  rlimit const small{3 * block, usual.rlim_max};
  auto const handler = std::signal(SIGXFSZ, SIG_IGN);
  std::string message;
  setrlimit(RLIMIT_FSIZE, &small);
  try {
    file.write(2 * block, memory);
  } catch (std::runtime_error const& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK_THAT(message, mentions("cannot write a scratch file"));
}

}  // namespace fluence::test
