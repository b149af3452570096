#include "core/cpus.hpp"
#include "core/error.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "core/vec3.hpp"
#include "support/catch.hpp"

namespace fluence::test {

TEST_CASE("An input error names the file, the line, the cause and the remedy") {
  CHECK(std::string(InputError({"a.toml", 3}, "it is wrong", "mend it").what()) ==
        "a.toml:3: it is wrong; mend it");
}

TEST_CASE("A message stays short and printable, whatever it quotes") {
  CHECK(std::string(InputError({"a"}, std::string("\x1b[2J\0\xB5", 6), "b").what()) ==
        "a: \\x1b[2J\\x00µ; b");
  std::string const message = InputError({"a"}, std::string(99999, 'x') + " is wrong", "b").what();
  CHECK(message.size() < 2000);
  CHECK(message.ends_with("x is wrong; b"));
}

TEST_CASE("Only a near miss is suggested") {
  CHECK(suggest("laed", {"argon", "lead"}, "none") == "did you mean 'lead'?");
  CHECK(suggest("enrgy", {"position", "energy"}, "none") == "did you mean 'energy'?");
  CHECK(suggest("colour", {"position", "energy"}, "none") == "none");
}

TEST_CASE("A number is the whole text, and finite") {
  CHECK(parse_number("+1.5e3") == 1500);
  CHECK(parse_number("1D-3") == 0.001);
  CHECK(parse_number("-2.5d+02") == -250);
  for (char const* text : {"", "1x", "1,5", "nan", "inf", "1e999", "+-1", "1D", "1e2D3", "1D2D3"})
    CHECK(!parse_number(text));
}

TEST_CASE("A direction may have any length") {
  for (double const scale : {1e-300, 1.0, 1e300}) {
    CHECK(norm(direction_along({3 * scale, 0, 4 * scale}).value() - Vec3{0.6, 0, 0.8}) < 1e-15);
  }
  CHECK(!direction_along({}));
}

TEST_CASE("Progress gives the rate and the time left") {
  CHECK(progress_text(0.25, 10, 1000, "primaries") == " 25.0%  25.0 primaries/s  30 s left");
  CHECK_THAT(progress_text(0.001, 36, 1000, "primaries"), mentions("10.0 h left"));
}

TEST_CASE("Ranks divide the CPUs that they have in common, and keep those that are their own") {
  CpuSet const own = allowed_cpus();
  REQUIRE(own.any());
  share_cpus(std::vector{own});
  int const alone = cpu_share(12);  // fewer than 12 under a container's quota
  CHECK(cpu_share(1) == 1);

  share_cpus(std::vector{own, own, own});
  CHECK(cpu_share(12) == std::max(alone / 3, 1));
  CHECK(cpu_share(2) == 1);

  share_cpus(std::vector{own, ~own});
  if (alone == 12) CHECK(cpu_share(6) == 6);
  share_cpus(std::vector{own});
}

}  // namespace fluence::test
