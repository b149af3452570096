#include "app/fluence.hpp"
#include "library/identity.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace fluence::test {

TEST_CASE("A process may check and run several problems, also after one has failed") {
  Scratch const scratch;
  auto const request = [&](std::string const& solver, char const* output) {
    return RunRequest{source_path("test/formats/1/" + solver + ".toml"), scratch.path() / output};
  };
  CHECK(check(request("radiation", "")) == exit_done);
  CHECK(run(request("radiation", "a.h5")) == exit_done);
  CHECK(run(request("absent", "b.h5")) == exit_bad_input);
  CHECK(run(request("transport", "c.h5")) == exit_done);
  CHECK(std::filesystem::exists(scratch.path() / "c.h5"));
}

TEST_CASE("A key that a later release adds changes the problem only if the user sets it") {
  std::string const input = "solver = 'transport'\n";
  Identity const earlier = Identity::of(input + "seed = 1", {});
  Identity const later = Identity::of(input + "seed = 1\nnovelty = false", {});
  CHECK(later.difference_from(earlier, input).empty());
  CHECK(later.difference_from(earlier, input + "novelty = false") ==
        "novelty was not given and is now false");
  CHECK(Identity::of(input + "seed = 2", {}).difference_from(earlier, input) ==
        "seed was 1 and is now 2");
}

}  // namespace fluence::test
