#pragma once

#include "radiation/mesh/mesh.hpp"

namespace fluence::radiation {

struct MeshCounts {
  std::uint64_t zones = 0;
  std::uint64_t nodes = 0;
  std::uint64_t corners = 0;
};

/// A mesh that gives any zone or node on request, and so need not be in memory.
class WholeMesh {
 public:
  virtual ~WholeMesh() = default;

  virtual MeshCounts counts() const = 0;
  virtual Geometry geometry() const { return Geometry::xyz; }

  /// Its neighbours mean nothing.
  virtual Zone zone(std::uint32_t number) const = 0;
  virtual Vec3 node(std::uint32_t number) const = 0;

  /// Where a zone lies among the others, in any coordinates that keep neighbours near.
  virtual Vec3 site(std::uint32_t zone) const = 0;

  /// Gives the named sets to a connected part, whose zones have these numbers.
  virtual void name_sets(Mesh& part, std::vector<std::uint32_t> const& zones) const = 0;

  virtual std::vector<std::string> warnings() const { return {}; }
};

/// One that is in memory.
class StoredMesh : public WholeMesh {
 public:
  explicit StoredMesh(Mesh mesh) : mesh_(std::move(mesh)) {}

  MeshCounts counts() const override {
    return {mesh_.zones.size(), mesh_.nodes.size(), corners_in(mesh_)};
  }
  Geometry geometry() const override { return mesh_.geometry; }
  Zone zone(std::uint32_t number) const override { return mesh_.zones[number]; }
  Vec3 node(std::uint32_t number) const override { return mesh_.nodes[number]; }
  Vec3 site(std::uint32_t zone) const override;
  void name_sets(Mesh& part, std::vector<std::uint32_t> const& zones) const override;
  std::vector<std::string> warnings() const override { return mesh_.warnings; }

 private:
  Mesh mesh_;
};

}  // namespace fluence::radiation
