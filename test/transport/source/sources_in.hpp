#pragma once

#include "support/detectors.hpp"
#include "support/files.hpp"
#include "transport/source/sources.hpp"

namespace fluence::test {

using namespace transport;

/// In a world that reaches 100 cm along each axis.
inline Sources sources_in(Scratch const& scratch, std::string const& text) {
  io::Section const input = io::Section::load(scratch.write("in.toml", text), {});
  return read_sources(input, make_stack("G4_Pb", 1, 1)).first;
}

inline std::string beam_with(std::string const& keys) {
  return "[[source]]\nparticle = 'gamma'\nposition = '1 2 3 cm'\ndirection = [1, 0, 0]\n" + keys +
         "\n";
}

}  // namespace fluence::test
