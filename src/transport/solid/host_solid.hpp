#pragma once

#include "transport/solid/solids.hpp"
#include "transport/solid/table.hpp"

namespace fluence::transport {

/// One solid with its own table, for distance queries on the host. See SolidsFor for the functions.
class HostSolid {
 public:
  explicit HostSolid(Solid const& solid) : id_(table_.add(solid)) {}

  double height(Vec3 point) const { return solids().height(id_, point); }
  double distance_in(Ray const& ray) const { return solids().distance_in(id_, ray); }
  double distance_out(Ray const& ray) const { return solids().distance_out(id_, ray); }

 private:
  Solids solids() const { return {table_.lines().data()}; }

  SolidTable table_;
  SolidId id_;
};

}  // namespace fluence::transport
