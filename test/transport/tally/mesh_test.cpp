#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "support/catch.hpp"
#include "transport/tally/bin_edges.hpp"

namespace fluence::test {
namespace {

using namespace transport;

/// A mesh, beside plain lists of its edges.
struct Sample {
  std::array<std::vector<double>, 3> edges;
  std::vector<double> table;
  Mesh mesh;

  /// With seven bins along the second axis, every axis may be `uneven`.
  Sample(bool round, double inner, std::uint32_t middle_bins, bool uneven)
      : mesh{{},
             round,
             {{inner, 0.25, 3},
              {0, (round ? 2 * pi : 1) / middle_bins, middle_bins},
              {-1, 0.4, 5}}} {
    for (int i = 0; i < 3; ++i) {
      MeshAxis& axis = mesh.axes[i];
      bool const moved = uneven && axis.bins > 2;
      for (std::uint32_t j = 0; j <= axis.bins; ++j) {
        double const shift = moved && j % 2 == 1 && j < axis.bins ? 0.7 : 0;
        edges.at(i).push_back(axis.start + (j + shift) * axis.width);
      }
      if (moved) axis = add_uneven_axis(edges.at(i), table);
    }
    if (round) add_sectors(mesh, table);
  }

  EdgeTable view() const { return InPlace()(table); }

  /// Found by searching the lists; -1 outside.
  int voxel_at(Vec3 p) const {
    std::array const coordinates{mesh.cylindrical ? std::hypot(p.x, p.y) : p.x,
                                 mesh.cylindrical ? std::atan2(-p.y, -p.x) + pi : p.y, p.z};
    int voxel = 0;
    for (int i = 0; i < 3; ++i) {
      std::vector<double> const& list = edges.at(i);
      int const bins = list.size() - 1;
      int const bin = std::ranges::upper_bound(list, coordinates.at(i)) - list.begin() - 1;
      if (bin < 0 || bin >= bins) return -1;
      voxel = voxel * bins + bin;
    }
    return voxel;
  }
};

}  // namespace

TEST_CASE("A step is shared among voxels as points along it are") {
  constexpr int points = 2000;
  Sample const sample(GENERATE(false, true), GENERATE(0.0, 0.25), GENERATE(1, 2, 7),
                      GENERATE(false, true));
  std::mt19937 engine(1);
  auto const coordinate = [&] { return engine() * 0x1p-30 - 2; };
  for (int trial = 0; trial < 50; ++trial) {
    Vec3 from{coordinate(), coordinate(), coordinate()};
    Vec3 to{coordinate(), coordinate(), trial % 2 == 0 ? from.z : coordinate()};
    if (trial % 5 == 1) from.x = from.y = 0;            // from a cylinder's axis
    if (trial % 5 == 2) to = {-from.x, -from.y, to.z};  // through it
    if (trial % 5 == 3) to = {from.x, from.y, -from.z};
    std::map<int, double> excess;
    sample.mesh.share(from, to, sample.view(),
                      [&](std::uint32_t voxel, StepPart part) { excess[voxel] += part.share(); });
    for (int i = 0; i < points; ++i) {
      int const voxel = sample.voxel_at(from + (i + 0.5) / points * (to - from));
      if (voxel >= 0) excess[voxel] -= 1.0 / points;
    }
    for (auto const& [voxel, share] : excess) CHECK(std::fabs(share) < 3.0 / points);
  }
}

TEST_CASE("No face lies within a mesh's safety, and one lies where a ray changes voxel") {
  Sample const sample(GENERATE(false, true), GENERATE(0.0, 0.25), GENERATE(1, 2, 7),
                      GENERATE(false, true));
  Mesh const& mesh = sample.mesh;
  std::mt19937 engine(1);
  auto const point = [&] {
    auto const coordinate = [&] { return 3 * (engine() * 0x1p-32 - 0.5); };
    return Vec3{coordinate(), coordinate(), coordinate()};
  };
  for (int trial = 0; trial < 500; ++trial) {
    Ray const ray{point(), unit(point())};
    int const first = sample.voxel_at(ray.origin);
    CHECK(static_cast<int>(mesh.voxel_at(mesh.place_of(ray.origin, sample.view()))) == first);
    double const distance = 9 * mesh.part_in_first_voxel(ray, 9, sample.view());
    double const safety = mesh.safety(ray.origin, sample.view());
    CHECK((safety > 0 && safety <= distance * (1 + 1e-12)));
    CHECK(sample.voxel_at(ray.at(distance - 1e-9)) == first);
    if (distance < 9) CHECK(sample.voxel_at(ray.at(distance + 1e-9)) != first);
  }
}

TEST_CASE("A sector is found a hair from its edge, where single precision cannot tell") {
  Sample const sample(true, 0, 7, GENERATE(false, true));
  for (int i = 0; i < 7; ++i) {
    for (double const hair : {-1e-12, 1e-12}) {
      double const phi = sample.edges[1].at(i) + hair;
      Vec3 const point{0.5 * std::cos(phi), 0.5 * std::sin(phi), 0};
      CHECK(sample.mesh.place_of(point, sample.view()).v == (hair > 0 ? i : (i + 6) % 7));
    }
  }
}

}  // namespace fluence::test
