#include "transport/solid/mesh_repair.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "transport/solid/solid.hpp"

namespace fluence::transport {
namespace {

struct Neighbour {
  std::size_t facet = 0;
  bool agrees = false;  ///< whether it faces the same way
};

std::vector<std::vector<Neighbour>> neighbours_of(std::vector<Simplex<3>> const& facets) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::pair<std::size_t, bool>>> uses;
  for (std::size_t i = 0; i < facets.size(); ++i) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      std::uint32_t const from = facets[i][corner];
      std::uint32_t const to = facets[i][(corner + 1) % 3];
      uses[std::minmax(from, to)].emplace_back(i, from < to);
    }
  }
  std::vector<std::vector<Neighbour>> neighbours(facets.size());
  for (auto const& [edge, users] : uses) {
    if (users.size() != 2) continue;
    bool const agree = users[0].second != users[1].second;
    neighbours[users[0].first].push_back({users[1].first, agree});
    neighbours[users[1].first].push_back({users[0].first, agree});
  }
  return neighbours;
}

/// The facets that are joined to `first`. Each gets a sense: 1 if it faces as that does, or -1.
std::vector<std::size_t> sheet_from(std::size_t first,
                                    std::vector<std::vector<Neighbour>> const& neighbours,
                                    std::vector<int>& senses) {
  std::vector sheet{first};
  senses[first] = 1;
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    for (auto const& [facet, agrees] : neighbours[sheet[i]]) {
      int const sense = agrees ? senses[sheet[i]] : -senses[sheet[i]];
      require(senses[facet] != -sense, "its surface is one-sided, so it has no inside");
      if (senses[facet] == 0) sheet.push_back(facet);
      senses[facet] = sense;
    }
  }
  return sheet;
}

/// The vertices around a hole, in the order that its patch needs.
using Rim = std::vector<std::uint32_t>;

/// The loops of open edges. As many leave each vertex as reach it, so a walk along them always
/// closes.
std::vector<Rim> rims_of(std::vector<Simplex<2>> const& open) {
  std::multimap<std::uint32_t, std::uint32_t> steps;
  for (auto const& [from, to] : open) steps.emplace(to, from);
  std::vector<Rim> rims;
  Rim walk;
  std::set<std::uint32_t> visited;
  while (!steps.empty()) {
    if (walk.size() < 2) {
      walk = {steps.begin()->first};
      visited = {walk[0]};
    }
    std::uint32_t const next = steps.extract(walk.back()).mapped();
    if (!visited.insert(next).second) {
      Rim& rim = rims.emplace_back();
      for (; rim.empty() || rim.back() != next; walk.pop_back()) rim.push_back(walk.back());
      std::for_each(rim.begin(), rim.end() - 1, [&](std::uint32_t v) { visited.erase(v); });
      std::ranges::reverse(rim);
    }
    walk.push_back(next);
  }
  return rims;
}

/// Triangulates a hole by clipping ears, always with the shortest cut, which also closes cracks. A
/// cut outside a flat hole does no harm, since the facets that lie there cancel.
std::vector<Simplex<3>> span_rim(Rim const& rim, std::vector<Vec3> const& vertices) {
  std::size_t const size = rim.size();
  std::vector<std::size_t> before(size);
  std::vector<std::size_t> after(size);
  std::vector<double> lengths(size);
  std::set<std::pair<double, std::size_t>> cuts;
  auto const measure = [&](std::size_t i) {
    cuts.erase({lengths[i], i});
    lengths[i] = norm(vertices[rim[after[i]]] - vertices[rim[before[i]]]);
    cuts.emplace(lengths[i], i);
  };
  for (std::size_t i = 0; i < size; ++i) {
    before[i] = (i + size - 1) % size;
    after[i] = (i + 1) % size;
    measure(i);
  }
  std::vector<Simplex<3>> patch;
  while (cuts.size() > 2) {
    std::size_t const i = cuts.extract(cuts.begin()).value().second;
    patch.push_back({rim[before[i]], rim[i], rim[after[i]]});
    after[before[i]] = after[i];
    before[after[i]] = before[i];
    measure(before[i]);
    measure(after[i]);
  }
  return patch;
}

/// The area of a patch, times how far it is from flat.
double doubt_of(std::vector<Simplex<3>> const& patch, std::vector<Vec3> const& vertices) {
  Vec3 normal;
  double area = 0;
  for (Simplex<3> const& facet : patch) {
    Vec3 const twice_area = triangle_of(facet, vertices).area();
    normal = normal + twice_area;
    area += norm(twice_area) / 2;
  }
  Vec3 const origin = vertices[patch[0][0]];
  std::optional const axis = direction_along(normal);
  double warp = push_at(origin);
  for (Simplex<3> const& facet : patch) {
    for (std::uint32_t const v : facet) {
      Vec3 const offset = vertices[v] - origin;
      warp = max(warp, axis ? std::fabs(dot(offset, *axis)) : norm(offset));
    }
  }
  return area * warp;
}

}  // namespace

std::size_t turn_stray_facets(std::vector<Simplex<3>>& facets, std::vector<Vec3> const& vertices) {
  auto const neighbours = neighbours_of(facets);
  std::vector<int> senses(facets.size());
  std::size_t turned = 0;
  for (std::size_t first = 0; first < facets.size(); ++first) {
    if (senses[first] != 0) continue;
    std::vector<std::size_t> const sheet = sheet_from(first, neighbours, senses);
    double vote = 0;
    for (std::size_t const i : sheet)
      vote += senses[i] * norm(triangle_of(facets[i], vertices).area());
    for (std::size_t const i : sheet) {
      if ((senses[i] > 0) == (vote >= 0)) continue;
      std::swap(facets[i][1], facets[i][2]);
      ++turned;
    }
  }
  return turned;
}

Patches patch_holes(std::vector<Simplex<2>> const& open, std::vector<Vec3> const& vertices) {
  Patches patches;
  for (Rim const& rim : rims_of(open)) {
    std::vector<Simplex<3>> const patch = span_rim(rim, vertices);
    patches.facets.insert(patches.facets.end(), patch.begin(), patch.end());
    patches.doubt += doubt_of(patch, vertices);
    ++patches.holes;
  }
  return patches;
}

}  // namespace fluence::transport
