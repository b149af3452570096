#include "radiation/state/archive.hpp"

#include <tuple>

#include "parallel/blocks.hpp"

namespace fluence::radiation {
namespace {

/// A corner's face that has lagged inflows: a mirror, with one for each pair of ordinates, or a
/// cut.
struct BoundaryFace {
  std::uint32_t zone = 0;  ///< in the whole mesh
  std::uint32_t side = 0;  ///< in its zone
  std::uint64_t pair = 0;  ///< of a cut; one past the last for a mirror
  std::uint64_t first_lagged = 0;

  bool operator<(BoundaryFace const& other) const {
    return std::tie(zone, side, pair) < std::tie(other.zone, other.side, other.pair);
  }
};

/// Where a zone's rows are, in an array of each kind and in the list of ported faces.
struct IndexEntry {
  std::uint32_t zone = 0;
  std::uint32_t first_corner = 0;
  std::uint64_t first_face = 0;
  std::uint64_t faces = 0;
};

std::vector<std::uint32_t> zone_numbers(Problem const& problem, Domain const& domain) {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(domain.zone_count());
  for (std::uint32_t const z : domain.mesh_zones) numbers.push_back(problem.share.zone_numbers[z]);
  return numbers;
}

std::uint32_t pairs_of(Problem const& problem) { return problem.quadrature.size() / 2; }

/// In the order of their inflows.
std::vector<BoundaryFace> boundary_faces(Problem const& problem, Domain const& domain,
                                         std::vector<Cut> const& cuts) {
  std::vector<BoundaryFace> faces;
  std::uint64_t lagged = 0;
  auto const add = [&](std::uint32_t corner, std::uint32_t side, std::uint32_t pair) {
    std::uint32_t const z = domain.corners[corner].zone;
    faces.push_back({problem.share.zone_numbers[domain.mesh_zones[z]],
                     side - domain.corners[domain.zones[z].first_corner].first_side, pair, lagged});
    lagged += pair == pairs_of(problem) ? pair : 1;
  };
  for (Border const& border : domain.view(InPlace{}).lagged_borders()) {
    add(border.corner, border.side, pairs_of(problem));
  }
  for (Cut const& cut : cuts) add(cut.corner, cut.side, cut.pair);
  return faces;
}

}  // namespace

ArchiveWriter::ArchiveWriter(io::CheckpointWriter& file, parallel::World const& world,
                             Problem const& problem, Domain const& domain,
                             std::vector<Cut> const& cuts)
    : file_(file) {
  parallel::Ranks const ranks(world);
  auto const lined_up = [&](std::size_t own) { return Rows{own, ranks.exclusive_scan(own)}; };
  std::size_t const mirrors = domain.closed_count - domain.shared_count;
  rows_ = {lined_up(domain.zone_count()), lined_up(domain.corner_count()),
           lined_up(mirrors * pairs_of(problem) + cuts.size())};
  auto const& [zones, corners, lagged] = rows_;
  file.write("index/rows", std::vector{zones.all.total, corners.all.total, lagged.all.total});

  std::vector<BoundaryFace> faces = boundary_faces(problem, domain, cuts);
  std::sort(faces.begin(), faces.end());
  for (BoundaryFace& face : faces) face.first_lagged += lagged.all.first;
  file.write_by_rank("index/faces", faces);

  std::vector<std::uint32_t> const numbers = zone_numbers(problem, domain);
  std::uint64_t const faces_before = ranks.exclusive_scan(faces.size()).first;
  std::vector<IndexEntry> index(numbers.size());
  for (std::size_t z = 0, face = 0; z < index.size(); ++z) {
    index[z].zone = zones.all.first + z;
    index[z].first_corner = corners.all.first + domain.zones[z].first_corner;
    index[z].first_face = faces_before + face;
    for (; face < faces.size() && faces[face].zone == numbers[z]; ++face) ++index[z].faces;
  }
  file.write_by_rank("index/zones", parallel::Blocks(ranks, numbers, zones.all.total).sort(index));
}

ArchiveReader::ArchiveReader(io::CheckpointReader const& file, Problem const& problem,
                             Domain const& domain, std::vector<Cut> const& cuts)
    : file_(file), totals_(), corners_(domain.corner_count()) {
  if (file.format() == 1 && !problem.unfitted_quadrature.empty()) {
    from_stored_angles_ = between_sets(problem.unfitted_quadrature, problem.quadrature);
  }
  file.read_piece<std::uint64_t>("index/rows", 0, totals_);
  file.require(totals_[0] == problem.share.whole.zones && totals_[1] == problem.share.whole.corners,
               "index/rows", "are those of another mesh");

  std::vector<Run> entries;
  for (std::uint32_t const number : zone_numbers(problem, domain)) {
    entries.push_back({number, static_cast<std::uint32_t>(entries.size()), 1});
  }
  std::vector<IndexEntry> index(entries.size());
  read_runs("index/zones", entries, 0, 1, index.data());

  auto& [zones, corners, lagged] = runs_;
  std::vector<Run> face_runs;
  std::uint32_t face_count = 0;
  for (std::uint32_t z = 0; z < index.size(); ++z) {
    std::uint32_t const first = domain.zones[z].first_corner;
    zones.push_back({index[z].zone, z, 1});
    corners.push_back({index[z].first_corner, first, domain.zones[z + 1].first_corner - first});
    if (index[z].faces == 0) continue;
    face_runs.push_back(
        {index[z].first_face, face_count, static_cast<std::uint32_t>(index[z].faces)});
    face_count += index[z].faces;
  }

  std::vector<BoundaryFace> saved(face_count);  // sorted, as the zones ascend
  read_runs("index/faces", face_runs, 0, 1, saved.data());
  for (BoundaryFace const& face : boundary_faces(problem, domain, cuts)) {
    auto const found = std::lower_bound(saved.begin(), saved.end(), face);
    if (found == saved.end() || face < *found) continue;
    lagged.push_back({found->first_lagged, static_cast<std::uint32_t>(face.first_lagged),
                      face.pair == pairs_of(problem) ? pairs_of(problem) : 1});
  }
}

/// The rows are put together on the host, a piece at a time, since small copies to a GPU are slow.
void ArchiveReader::gather(std::vector<Run> const& runs, std::size_t row_bytes, std::byte* rows,
                           Fetch const& fetch) {
  std::vector<std::byte> piece;
  for (auto first = runs.begin(); first != runs.end();) {
    auto const bytes_through = [&](Run const& run) {
      return (run.here + run.rows - first->here) * row_bytes;
    };
    auto const end = std::find_if(first + 1, runs.end(), [&](Run const& run) {
      return bytes_through(run) > archive_piece_bytes;
    });
    std::byte* const target = rows + first->here * row_bytes;
    piece.resize(bytes_through(end[-1]));
    exec::copy_bytes(piece.data(), target, piece.size());  // for the rows that no run has
    fill_piece({first, end}, row_bytes, first->here, piece, fetch);
    exec::copy_bytes(target, piece.data(), piece.size());
    first = end;
  }
}

/// Runs that lie near each other in the file are read at once, with whatever is between them.
void ArchiveReader::fill_piece(std::vector<Run> runs, std::size_t row_bytes, std::uint32_t first,
                               std::span<std::byte> piece, Fetch const& fetch) {
  constexpr std::size_t widest_gap = 1 << 16;
  std::ranges::sort(runs, {}, &Run::in_file);
  std::vector<std::byte> window;
  for (auto run = runs.begin(); run != runs.end();) {
    std::uint64_t const start = run->in_file;
    auto const bytes_through = [&](Run const& last) {
      return (last.in_file + last.rows - start) * row_bytes;
    };
    auto end = run + 1;
    while (end != runs.end() && bytes_through(*end) <= archive_piece_bytes &&
           bytes_through(*end) - bytes_through(end[-1]) <= widest_gap + end->rows * row_bytes) {
      ++end;
    }
    window.resize(bytes_through(end[-1]));
    fetch(start, window);
    for (; run != end; ++run) {
      std::copy_n(&window[(run->in_file - start) * row_bytes], run->rows * row_bytes,
                  &piece[(run->here - first) * row_bytes]);
    }
  }
}

}  // namespace fluence::radiation
