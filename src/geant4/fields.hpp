#pragma once

#include <optional>

#include "geant4/content_hash.hpp"
#include "transport/field/field.hpp"

class G4Field;
class G4LogicalVolume;

namespace fluence::geant4 {

/// The field that Geant4 applies in a volume on this thread, or null.
G4Field const* field_in(G4LogicalVolume const& volume);

/// Whether the volume's manager is a subclass of G4FieldManager. Its ConfigureForTrack may change
/// the field from one track to the next.
bool has_custom_field_manager(G4LogicalVolume const& volume);

/// The name of the field's C++ class, for messages.
std::string class_of(G4Field const& field);
bool is_uniform(G4Field const& field);
/// Whether the field is purely magnetic, so that a field map can replace it.
bool can_be_mapped(G4Field const& field);

/// `fields` has the field, or null, of each of the detector's volumes. One that is not uniform is
/// sampled throughout its volumes, on a grid of `spacing`. Throws std::invalid_argument if that
/// takes too many nodes.
transport::Field convert_fields(std::vector<G4Field const*> const& fields,
                                transport::Detector const& detector, std::optional<double> spacing,
                                ContentHash& hash);

}  // namespace fluence::geant4
