#pragma once

#include <optional>

#include "geant4/digest.hpp"
#include "transport/field/field.hpp"

class G4Field;
class G4LogicalVolume;

namespace fluence::geant4 {

/// The field that Geant4 applies in a volume on this thread, or null.
G4Field const* field_in(G4LogicalVolume const& volume);

/// Such a manager may change the field from one track to the next.
bool has_custom_field_manager(G4LogicalVolume const& volume);

std::string class_of(G4Field const& field);
bool is_uniform(G4Field const& field);
bool can_be_mapped(G4Field const& field);

/// Takes the field, or null, of each volume of a detector. One that is not uniform is sampled at
/// `spacing`, throughout its volumes. Throws std::invalid_argument if that takes too many nodes.
transport::Field convert_fields(std::vector<G4Field const*> const& fields,
                                transport::Detector const& detector, std::optional<double> spacing,
                                Digest& digest);

}  // namespace fluence::geant4
