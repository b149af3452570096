#pragma once

#include "transport/gdml/defines.hpp"
#include "transport/solid/transform.hpp"

/// GDML's angles give R = Rz Ry Rx. Geant4 applies it in opposite senses to volumes and to solids.
namespace fluence::transport::gdml {

/// For a volume, R takes a vector from the mother's frame to the daughter's.
Transform volume_motion(Vec3 origin, Vec3 angles);

/// For a part of a solid, R turns the part itself.
Transform solid_motion(Vec3 origin, Vec3 angles);

/// These read the optional position and rotation within an element, or the references to them.
/// Their tags may have a prefix, as in <firstposition>.
Transform volume_motion(Node const& node, Defines const& defines);
Transform solid_motion(Node const& node, Defines const& defines, std::string const& prefix = "");

/// The change of frame for the factors that `node` gave. As in Geant4 and ROOT, only their
/// signs count.
Transform reflection(Node const& node, Vec3 factors);

}  // namespace fluence::transport::gdml
