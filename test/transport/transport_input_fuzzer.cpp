// Seeds: test/io/seeds/transport.toml inputs/transport/*.toml

#include <array>

#include "support/files.hpp"
#include "support/fuzz.hpp"
#include "support/fuzzed_input.hpp"
#include "transport/problem.hpp"

void fluence::test::fuzz(std::string_view bytes) {
  static Scratch const scratch;
  [[maybe_unused]] static std::array const named_files{
      scratch.write("gold-foil.gdml", read_file(source_path("inputs/transport/gold-foil.gdml"))),
      scratch.write("map.csv", "r,z,Br,Bz\n0,0,0,1\n0,1,0,1\n1,0,0,1\n1,1,0,1\n"),
      scratch.write("spectrum.csv", "energy,weight\n1,1\n2,3\n")};
  if (may_leave_directory(bytes)) return;
  auto const input = io::Section::load(scratch.write("in.toml", bytes), overrides_in(bytes));
  check_reads_back(input, scratch);
  transport::read_problem(input).sources.mean_energy();
}
