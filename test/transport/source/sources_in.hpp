#pragma once

#include <functional>

#include "support/detectors.hpp"
#include "support/files.hpp"
#include "transport/source/sources.hpp"

namespace fluence::test {

using namespace transport;

/// By default, in a world that reaches 100 cm along each axis.
inline Sources sources_in(Scratch const& scratch, std::string const& text,
                          Detector const& detector = make_stack("G4_Pb", 1, 1)) {
  return read_sources(io::Section::load(scratch.write("in.toml", text), {}), detector).first;
}

/// Gives `measure` of one primary after another.
template <class Measure>
std::function<double()> sampler(Sources const& sources, Measure measure) {
  return [view = sources.view(), measure, index = std::uint64_t{0}]() mutable {
    return measure(view.primary(index++, 1));
  };
}

inline std::string beam_with(std::string const& keys) {
  return "[[source]]\nparticle = 'gamma'\nposition = '1 2 3 cm'\ndirection = [1, 0, 0]\n" + keys +
         "\n";
}

}  // namespace fluence::test
