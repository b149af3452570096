#include "transport/events/primary_lists.hpp"

#include "core/threads.hpp"
#include "transport/source/sources.hpp"

namespace fluence::transport {
namespace {

/// The rows of some consecutive primaries, in the order of the columns.
struct PrimaryRows {
  std::vector<std::int64_t> offsets;  ///< the row at which each event begins, of those that do here
  std::vector<std::int32_t> particles;
  std::vector<double> energies;
  std::vector<Vec3> positions;
  std::vector<Vec3> directions;
  std::vector<double> times;
  std::vector<double> weights;

  static std::vector<io::Column> columns() {
    std::string const group = "/source/primaries/";
    io::Element const real = io::Element::of<double>();
    return {{group + "offsets", io::Element::of<std::int64_t>(), "1"},
            {group + "particle", io::Element::of<std::int32_t>(), "1"},
            {group + "energy", real, "MeV"},
            {group + "position", real, "cm", 3},
            {group + "direction", real, "1", 3},
            {group + "time", real, "ns"},
            {group + "weight", real, "1"}};
  }

  void add(Primary const& primary) {
    if (!primary.exists()) return;
    particles.push_back(pdg_code(primary.particle.species));
    energies.push_back(primary.particle.energy);
    positions.push_back(primary.position);
    directions.push_back(primary.particle.direction);
    times.push_back(primary.time);
    weights.push_back(primary.weight);
  }

  /// An event of a file may have no primary, so several may begin at one row.
  void begin_events(std::uint64_t count) {
    offsets.insert(offsets.end(), count, static_cast<std::int64_t>(particles.size()));
  }

  void move_to(io::ColumnBuffers& buffers) {
    for (std::int64_t& offset : offsets) offset += buffers.columns()[1].rows;
    std::size_t column = 0;
    auto const move = [&](auto&... lists) {
      ((buffers.append(column++, lists), lists.clear()), ...);
    };
    move(offsets, particles, energies, positions, directions, times, weights);
  }
};

}  // namespace

void write_primary_lists(io::ResultFile& file, SourceView const& source, std::uint64_t seed,
                         PrimaryRange primaries, EventRange events) {
  auto const events_begun_before = [&](std::uint64_t index) {
    return index == primaries.first ? 0 : source.event_of(index - 1) + 1 - events.first;
  };
  auto const sample = [&](std::uint64_t first, PrimaryRows& rows) {
    for (std::uint64_t i = first; i < min(first + io::chunk_rows, primaries.end); ++i) {
      rows.begin_events(events_begun_before(i + 1) - events_begun_before(i));
      rows.add(source.primary(i, seed));
    }
  };

  io::ColumnBuffers buffers(PrimaryRows::columns());
  file.write_columns(buffers, [&](io::PutChunk const& put) {
    std::uint64_t const at_once = io::ColumnBuffers::rows_at_once();
    std::vector<PrimaryRows> parts(at_once / io::chunk_rows);
    for (std::uint64_t first = primaries.first; first < primaries.end; first += at_once) {
      on_host_threads(parts.size(),
                      [&](std::size_t i) { sample(first + i * io::chunk_rows, parts[i]); });
      for (PrimaryRows& part : parts) part.move_to(buffers);
      buffers.put_full_chunks(put);
    }
    parts[0].begin_events(events.count + 1 - events_begun_before(primaries.end));
    parts[0].move_to(buffers);
  });
}

}  // namespace fluence::transport
