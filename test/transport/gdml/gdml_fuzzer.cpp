// Seeds: test/transport/gdml/*.gdml test/geant4/detectors/*.gdml inputs/transport/*.gdml
#include <algorithm>
#include <array>
#include <random>

#include "exercise.hpp"
#include "support/files.hpp"
#include "support/fuzz.hpp"
#include "transport/gdml/gdml.hpp"

/// What follows the first form feed is a second file, "part", for an entity or a module. The limits
/// are low so that a file within them is quick to read.
void fluence::test::fuzz(std::string_view bytes) {
  static Scratch const scratch;
  std::size_t const split = std::min(bytes.find('\f'), bytes.size());
  scratch.write("part", bytes.substr(std::min(split + 1, bytes.size())));
  exercise(transport::read_gdml(scratch.write("main", bytes.substr(0, split)), low_limits));
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

/// Most changes to bytes only break the XML. So half of the changes are to an attribute's value,
/// which becomes an extreme one or another from the file.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  constexpr std::array extremes{"0",    "-1",    "1e-300", "1e-9", "1e17",
                                "1e99", "1e308", "2^31-1", "pi/2", "2*pi"};
  std::mt19937 random(seed);
  std::string text(data, size);
  auto const any_value = [&] {
    std::size_t const start = std::min(text.find("=\"", random() % (size + 1)), size - 2) + 2;
    return std::pair(start, text.find('"', start) - start);
  };
  if (size < 2 || random() % 2 == 0) return LLVMFuzzerMutate(data, size, most);
  auto const [start, length] = any_value();
  auto const [other, other_length] = any_value();
  text.replace(
      start, length,
      random() % 2 == 0 ? extremes[random() % extremes.size()] : text.substr(other, other_length));
  return text.copy(data, most);
}
// NOLINTEND(readability-identifier-naming)
