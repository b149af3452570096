#pragma once

#include "radiation/mesh/contact.hpp"
#include "radiation/mesh/distribute.hpp"
#include "radiation/mesh/msh_stream.hpp"

/// Each rank checks the zones that it has by itself. These throw InputError in the file's numbers.
namespace fluence::radiation::msh {

/// Reverses a zone if it is inside out, and checks that it is sound.
void orient_and_check(ZoneRecord& record, Stream const& stream);

/// Some zones as a mesh, with where they came from.
struct Piece {
  Piece(std::vector<ZoneRecord> const& records, int rank);

  /// Connects the zones by the nodes that they share, which must make them conforming.
  void connect_checked(Stream const& stream);

  [[noreturn]] void refuse_contact(Contact contact, Stream const& stream) const;

  Mesh mesh;
  Share share;
  std::vector<ZoneOrigin> origins;  ///< by zone
};

}  // namespace fluence::radiation::msh
