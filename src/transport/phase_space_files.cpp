#include "transport/phase_space_files.hpp"

#include <fmt/format.h>

#include "transport/source/mcpl_writer.hpp"

namespace fluence::transport {
namespace {

constexpr std::string_view phase_space_group = "/tallies/phase_space/";

/// Gives the rows of a result's column in turn.
template <class T>
class RowReader {
 public:
  RowReader(io::ResultReader const& result, std::string const& path)
      : result_(result), column_(result.describe_column(path)) {
    result.require(column_.row_bytes() == sizeof(T), path, "has another type or shape");
  }

  std::uint64_t rows() const { return column_.rows; }

  T next() {
    if (next_ % io::chunk_rows == 0) {
      chunk_.resize(min(io::chunk_rows, rows() - next_));
      result_.read_rows(column_, next_, as_writable_bytes(std::span(chunk_)));
    }
    result_.require(next_ < rows(), column_.path, "is too short");
    return chunk_[next_++ % io::chunk_rows];
  }

 private:
  io::ResultReader const& result_;
  io::Column column_;
  std::vector<T> chunk_;
  std::uint64_t next_ = 0;
};

/// Returns the number of particles.
std::uint64_t write_mcpl_file(io::ResultReader const& result, std::string const& tally,
                              std::filesystem::path const& file) {
  std::string const group = fmt::format("{}{}/events/", phase_space_group, tally);
  RowReader<std::int64_t> offsets(result, group + "offsets");
  RowReader<std::int32_t> codes(result, group + "particle");
  RowReader<double> energies(result, group + "energy");
  RowReader<Vec3> positions(result, group + "position");
  RowReader<Vec3> directions(result, group + "direction");
  RowReader<double> times(result, group + "time");
  RowReader<double> weights(result, group + "weight");

  std::int64_t row = offsets.next();
  std::uint64_t const events = offsets.rows() - 1;
  McplWriter writer(file, codes.rows(), events);
  for (std::uint64_t event = 0; event < events; ++event) {
    for (std::int64_t const end = offsets.next(); row < end; ++row) {
      writer.add({codes.next(), energies.next(), positions.next(), directions.next(), times.next(),
                  weights.next(), static_cast<std::uint32_t>(event)});
    }
  }
  writer.commit();
  return codes.rows();
}

}  // namespace

std::filesystem::path mcpl_beside(std::filesystem::path results, std::string const& tally) {
  if (results.extension() == ".h5") results.replace_extension();
  return results += fmt::format(".{}.mcpl", tally);
}

std::vector<std::string> phase_space_tallies(io::ResultReader const& result) {
  std::vector<std::string> tallies;
  for (std::string const& path : result.names()) {
    if (!path.starts_with(phase_space_group) || !path.ends_with("/offsets")) continue;
    std::string const rest = path.substr(phase_space_group.size());
    tallies.push_back(rest.substr(0, rest.find('/')));
  }
  return tallies;
}

std::string write_mcpl_files(std::filesystem::path const& results) {
  io::ResultReader const result(results);
  std::string text;
  for (std::string const& tally : phase_space_tallies(result)) {
    std::filesystem::path const file = mcpl_beside(results, tally);
    text += fmt::format("{} particles are in {}\n", write_mcpl_file(result, tally, file),
                        file.string());
  }
  return text;
}

}  // namespace fluence::transport
