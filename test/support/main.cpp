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

int main(int argc, char** argv) try {
  bool const needs_reference = argc > 1 && std::string_view(argv[1]).starts_with("[reference]");
  if (needs_reference && !std::filesystem::exists(fluence::test::reference_path(""))) {
    std::cout << "SKIPPED: no reference data; configure with -DFLUENCE_REFERENCE_DIR=DIR\n";
    return 0;
  }
  int const status = Catch::Session().run(argc, argv);
  fluence::test::after_tests();
  return status;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
