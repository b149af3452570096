#if FLUENCE_CATCH_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <iostream>
#include <string_view>

#include "support/files.hpp"
#include "support/main.hpp"

namespace {

constexpr int skipped_status = 77;
bool has_skipped = false;

}  // namespace

void fluence::test::note_skipped(char const* reason) {
  std::cout << "SKIPPED: " << reason << '\n';
  has_skipped = true;
}

int main(int argc, char** argv) try {
  using namespace fluence::test;
  bool const needs_reference = argc > 1 && std::string_view(argv[1]).starts_with("[reference]");
  if (needs_reference && !std::filesystem::exists(reference_path("geometry"))) {
    note_skipped("no reference data; configure with -DFLUENCE_REFERENCE_DIR=DIR");
    return skipped_status;
  }
  // Catch2 gives the number of failures, which must not be taken for a skip.
  bool const failed = Catch::Session().run(argc, argv) != 0;
  after_tests();
  if (failed) return 1;
  return has_skipped ? skipped_status : 0;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
