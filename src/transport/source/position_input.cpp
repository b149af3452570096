#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "transport/geometry/across.hpp"
#include "transport/geometry/selection.hpp"
#include "transport/solid/host_solid.hpp"
#include "transport/source/beam_input.hpp"

namespace fluence::transport {
namespace {

void read_centre(io::Section const& input, Volume const& world, Beam& beam) {
  beam.position = input.vector("position", io::Dimension::length);
  if (HostSolid(world.solid).height(beam.position) <= 0) return;
  Vec3 const reach = world.solid.extent().high;
  input.refuse("position", "is outside the world",
               fmt::format("put it inside volume '{}', which reaches {:g}, {:g} and {:g} cm from "
                           "the origin along x, y and z",
                           world.name, reach.x, reach.y, reach.z));
}

void read_spot(io::Section const& input, Beam& beam) {
  io::Section const spot = input.section("spot");
  spot.allow({"sigma", "radius"});
  if (spot.keys().size() != 1) {
    input.refuse("spot", "needs one size", "give sigma for a Gaussian, or radius for a flat disc");
  }
  beam.flat = spot.has("radius");
  beam.spot = read_widths(spot, beam.flat ? "radius" : "sigma", io::Dimension::length);
}

/// A volume may be flat or a line, but a surface needs an area.
std::vector<double> read_lengths(io::Section const& input, char const* key, std::size_t count,
                                 bool may_be_zero) {
  std::vector<double> lengths = input.quantities(key, io::Dimension::length, {});
  if (lengths.size() != count) {
    input.refuse(key, "has the wrong number of values", fmt::format("give {}", count));
  }
  for (double const length : lengths) {
    if (length < 0 || (length == 0 && !may_be_zero) || length > farthest_reach) {
      input.refuse(key, "is out of range",
                   may_be_zero ? "use lengths of zero or more" : "use lengths above zero");
    }
  }
  return lengths;
}

void read_radii(io::Section const& input, bool may_be_zero, SourceShape& shape) {
  shape.radius = read_lengths(input, "radius", 1, may_be_zero)[0];
  if (!input.has("inner_radius")) return;
  shape.inner_radius = read_lengths(input, "inner_radius", 1, true)[0];
  if (shape.inner_radius > shape.radius) {
    input.refuse("inner_radius", "is above the radius", "use a smaller one");
  }
}

void read_box(io::Section const& input, std::size_t sides, SourceShape& shape) {
  input.allow({"shape", "size", "axis", "across"});
  std::vector<double> size = read_lengths(input, "size", sides, !shape.is_surface);
  size.resize(3);
  shape.half_size = 0.5 * Vec3{size[0], size[1], size[2]};
  shape.kind =
      shape.is_surface && sides == 3 ? SourceShape::Kind::box_faces : SourceShape::Kind::box;
}

void read_sphere(io::Section const& input, SourceShape& shape) {
  shape.is_surface ? input.allow({"shape", "radius"})
                   : input.allow({"shape", "radius", "inner_radius"});
  read_radii(input, false, shape);
  if (shape.is_surface) shape.inner_radius = shape.radius;
  shape.kind = SourceShape::Kind::sphere;
}

void read_cylinder(io::Section const& input, SourceShape& shape) {
  shape.is_surface ? input.allow({"shape", "radius", "length", "axis", "ends"})
                   : input.allow({"shape", "radius", "inner_radius", "length", "axis"});
  read_radii(input, !shape.is_surface, shape);
  double const length = read_lengths(input, "length", 1, !shape.is_surface)[0];
  shape.half_size.z = length / 2;
  shape.kind = shape.is_surface ? SourceShape::Kind::cylinder_faces : SourceShape::Kind::cylinder;
  if (shape.is_surface && input.flag("ends", true)) {
    shape.end_share = shape.radius / (shape.radius + length);
  }
}

void read_disc(io::Section const& input, SourceShape& shape) {
  input.allow({"shape", "radius", "inner_radius", "axis"});
  read_radii(input, false, shape);
  shape.kind = SourceShape::Kind::cylinder;
}

SourceShape read_shape(io::Section const& input, bool is_surface) {
  using Reader = void (*)(io::Section const&, SourceShape&);
  std::vector<std::pair<std::string, Reader>> readers{
      {"box", [](io::Section const& box, SourceShape& shape) { read_box(box, 3, shape); }},
      {"sphere", read_sphere},
      {"cylinder", read_cylinder}};
  if (is_surface) {
    readers.emplace_back("disc", read_disc);
    readers.emplace_back(
        "rectangle", [](io::Section const& box, SourceShape& shape) { read_box(box, 2, shape); });
  }
  input.allow({"shape", "size", "radius", "inner_radius", "length", "axis", "across", "ends"});
  SourceShape shape{.is_surface = is_surface};
  input.choice("shape", readers)(input, shape);
  if (input.has("axis")) shape.z_axis = input.direction("axis", "leave it out");
  shape.x_axis = read_across(input, shape.z_axis);
  return shape;
}

/// Lays out the branches that lead from the world to every copy of some volumes.
class BranchBuilder {
 public:
  BranchBuilder(Detector const& detector, std::vector<std::uint32_t> const& wanted,
                Sources& sources)
      : wanted_(wanted), sources_(sources) {
    Hierarchy const hierarchy = sources.geometry->view();
    for (Volume const& volume : detector.volumes) {
      VolumeBranch branch{.transform = {},
                          .row = volume.row.value_or(one_copy),
                          .path_bits = hierarchy.volumes[contents_.size()].path_bits};
      for (Daughter const& daughter : volume.daughters) {
        branch.transform = daughter.transform;
        ++branch.level;
        add(branch, daughter.volume, detector.solid_of(daughter));
      }
      finish_mother();
    }
    add({{}, one_copy}, detector.volumes.size() - 1, detector.volumes.back().solid);
    finish_mother();
  }

  /// Those that start from outside the world.
  Slice top() const { return contents_.back().branches; }

 private:
  static constexpr Row one_copy{{0, 0, 1}, 0, 0, 1};

  /// What lies within a volume.
  struct Contents {
    Slice branches;
    double size = 0;  ///< of all the bounding boxes, in cm^3
  };

  void add(VolumeBranch branch, std::uint32_t volume, Solid const& solid) {
    if (std::ranges::binary_search(wanted_, volume)) {
      branch.box = solid.extent();
      Vec3 const sides = branch.box.size();
      branches_.push_back(branch);
      sizes_.push_back(branch.row.count * sides.x * sides.y * sides.z);
    }
    if (contents_[volume].size > 0) {
      branch.next = contents_[volume].branches;
      branches_.push_back(branch);
      sizes_.push_back(branch.row.count * contents_[volume].size);
    }
  }

  void finish_mother() {
    share_out(branches_, sizes_);
    contents_.push_back(
        {append(sources_.branches, branches_), std::accumulate(sizes_.begin(), sizes_.end(), 0.0)});
    branches_.clear();
    sizes_.clear();
  }

  std::vector<std::uint32_t> const& wanted_;
  Sources& sources_;
  std::vector<Contents> contents_;      ///< by volume
  std::vector<VolumeBranch> branches_;  ///< of the present mother
  std::vector<double> sizes_;
};

/// Whether about one try in 100,000 succeeds, or more.
bool finds_points(Beam const& beam, Sources const& sources) {
  if (!beam.needs_navigator()) return false;  // no volume has any size
  SourceVolumes const volumes = sources.view().volumes;
  Rng rng({});
  SourcePoint point;
  int missing = 10;
  for (int tries = 0; tries < 1'000'000 && missing > 0; ++tries) {
    if (volumes.try_point<SolidSet::all>(beam, rng, point)) --missing;
  }
  return missing == 0;
}

void read_named_volumes(io::Section const& input, Detector const& detector, Beam& beam,
                        Sources& sources) {
  if (input.has("position"))
    input.refuse("position", "is given beside a named volume", "remove it");
  std::vector const wanted = select_volumes(input, "volume", detector);
  if (!sources.geometry) sources.geometry.emplace(detector);
  beam.branches = BranchBuilder(detector, wanted, sources).top();
  if (finds_points(beam, sources)) return;
  input.refuse("volume", "leaves almost no room outside its daughters, or is extremely thin",
               "name the daughters too, or give a shape");
}

void read_confinement(io::Section const& input, Detector const& detector, Beam& beam,
                      Sources& sources) {
  if (beam.shape.kind == SourceShape::Kind::point) {
    input.refuse("confine", "has no shape to confine",
                 "give volume = { shape = ... } or surface = { shape = ... }, or remove it");
  }
  beam.confining = append(sources.confining, select_volumes(input, "confine", detector));
  if (!sources.geometry) sources.geometry.emplace(detector);
  if (finds_points(beam, sources)) return;
  input.refuse("confine", "holds almost none of the source's shape",
               "move the shape onto that volume, and make it fit more closely");
}

}  // namespace

void read_beam_position(io::Section const& input, Detector const& detector, Beam& beam,
                        Sources& sources) {
  refuse_several(input, {"spot", "volume", "surface"});
  if (input.has("volume") && input.kind("volume") != io::Kind::table) {
    read_named_volumes(input, detector, beam, sources);
  } else {
    read_centre(input, detector.volumes.back(), beam);
    if (input.has("spot")) read_spot(input, beam);
    if (input.has("volume")) beam.shape = read_shape(input.section("volume"), false);
    if (input.has("surface")) {
      if (input.kind("surface") != io::Kind::table) {
        input.refuse("surface", "is not a shape",
                     "write it as { shape = \"sphere\", radius = \"1 cm\" }");
      }
      beam.shape = read_shape(input.section("surface"), true);
    }
  }
  if (input.has("confine")) read_confinement(input, detector, beam, sources);
}

}  // namespace fluence::transport
