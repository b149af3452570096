#include "radiation/domain/mirror_tables.hpp"

#include <atomic>

#include "core/threads.hpp"

namespace fluence::radiation {

std::uint32_t MirrorTables::find(Vec3 normal) {
  // Rounding lets the faces of a plane share a table, which is the same whichever rank makes it.
  auto const rounded = [](double cosine) { return std::round(cosine * 0x1p36) * 0x1p-36; };
  normal = {rounded(normal.x), rounded(normal.y), rounded(normal.z)};
  auto const [entry, is_new] =
      numbers_.try_emplace({normal.x, normal.y, normal.z}, normals_.size());
  if (is_new) normals_.push_back(unit(normal));
  return entry->second;
}

void MirrorTables::update(Problem const& problem, Tables& tables) const {
  auto const is_same = [](Vec3 a, Vec3 b) { return norm(a - b) == 0; };
  if (tables.pairs > 0 && std::ranges::equal(normals_, tables.normals, is_same)) return;
  std::vector<Interpolation> each(normals_.size());
  std::atomic<bool> interpolates = false;
  on_host_threads(each.size(), [&](std::size_t table) {
    std::vector<std::uint32_t> const images = mirror_images(problem.quadrature, normals_[table]);
    for (std::size_t i = 0; i < images.size(); i += 2) {
      each[table].terms.push_back({images[i] / 2, 1});
      each[table].first.push_back(each[table].terms.size());
    }
    if (!images.empty()) return;
    each[table] = reflection(problem.quadrature, normals_[table], problem.polar_axis);
    interpolates = true;
  });
  tables = {{}, problem.quadrature.size() / 2, interpolates, normals_};
  for (Interpolation const& table : each) tables.rows.append(table);
}

}  // namespace fluence::radiation
