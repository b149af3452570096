#pragma once

#include "io/input.hpp"
#include "transport/geometry/detector.hpp"

namespace fluence::transport {

/// The indices, in order, of the volumes that an input key names. Its value is a name or a list of
/// them, in which * stands for any text. Each must match at least one volume. A name with its
/// `0x...` suffix means that one volume, and without it all of that name.
std::vector<std::uint32_t> select_volumes(io::Section const& input, std::string_view key,
                                          Detector const& detector);

/// The same, for a key that names materials: the volumes that are made of them.
std::vector<std::uint32_t> select_volumes_by_material(io::Section const& input,
                                                      std::string_view key,
                                                      Detector const& detector);

}  // namespace fluence::transport
