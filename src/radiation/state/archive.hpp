#pragma once

#include <algorithm>
#include <array>

#include "exec/memory.hpp"
#include "io/checkpoint.hpp"
#include "radiation/domain/domain.hpp"

/// A rank's arrays, in a checkpoint that other ranks can take up.
///
/// Time is short when a signal comes, so each rank writes its rows as they lie, after those of the
/// rank before. An index, in the mesh's order, says where each zone's went. A list may have several
/// *arrays*, such as one for each angle, and each array has the rows of all ranks.
namespace fluence::radiation {

/// What an array has a row for. Lagged faces are in the order of StateView::flux.
enum class Per { zone, corner, lagged };

/// The most that passes through the host at once, unless one zone has more.
inline constexpr std::size_t archive_piece_bytes = 1 << 22;

class ArchiveWriter {
 public:
  /// All ranks make this, and each call, together.
  ArchiveWriter(io::CheckpointWriter& file, parallel::World const& world, Problem const& problem,
                Domain const& domain, std::vector<Cut> const& cuts);

  io::CheckpointWriter& file() const { return file_; }

  /// `rows_of` gives this rank's rows of each array in turn, in host or device memory.
  template <class T>
  void write_arrays(std::string const& name, Per per, std::size_t width, std::size_t arrays,
                    std::function<T const*(std::size_t array)> const& rows_of) const {
    Rows const& rows = rows_[static_cast<std::size_t>(per)];
    std::size_t const size = rows.own * width;
    file_.write_pieces<T>(name, arrays * rows.all.total * width, [&](io::Put<T> const& put) {
      std::vector<T> piece;
      for (std::size_t array = 0; array < arrays; ++array) {
        T const* const values = rows_of(array);
        for (std::size_t done = 0; done < size; done += piece.size()) {
          piece.resize(std::min(size - done, archive_piece_bytes / sizeof(T)));
          exec::copy_bytes(piece.data(), values + done, piece.size() * sizeof(T));
          put((array * rows.all.total + rows.all.first) * width + done, piece);
        }
      }
    });
  }

  template <class T>
  void write(std::string const& name, Per per, std::size_t width, T const* rows) const {
    write_arrays<T>(name, per, width, 1, [&](std::size_t /*array*/) { return rows; });
  }

 private:
  struct Rows {
    std::size_t own = 0;
    parallel::ScanResult all;
  };

  io::CheckpointWriter& file_;
  std::array<Rows, 3> rows_;  ///< by Per
};

/// Each rank reads on its own.
class ArchiveReader {
 public:
  ArchiveReader(io::CheckpointReader const& file, Problem const& problem, Domain const& domain,
                std::vector<Cut> const& cuts);

  io::CheckpointReader const& file() const { return file_; }

  /// Fills this rank's rows, in host or device memory. It leaves alone those of lagged faces that
  /// the writers did not have, since they may have cut the cycles elsewhere.
  template <class T>
  void read(std::string const& name, Per per, std::size_t width, T* rows,
            std::size_t array = 0) const {
    auto const kind = static_cast<std::size_t>(per);
    read_runs(name, runs_[kind], array * totals_[kind], width, rows);
  }

  /// Reads the angular flux of one of the problem's ordinates, by corner.
  template <class T>
  void read_angle(std::string const& name, std::size_t width, T* rows, std::size_t angle) const {
    auto const& [first, terms] = from_stored_angles_;
    if (terms.empty()) {
      read(name, Per::corner, width, rows, angle);
      return;
    }
    std::vector<T> stored(corners_ * width);
    std::vector<T> mean(stored.size());
    for (std::uint32_t t = first[angle]; t < first[angle + 1]; ++t) {
      read(name, Per::corner, width, stored.data(), terms[t].from);
      for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += terms[t].share * stored[i];
    }
    exec::copy_bytes(rows, mean.data(), mean.size() * sizeof(T));
  }

  /// Rows that lie together, both in an array and on this rank.
  struct Run {
    std::uint64_t in_file = 0;
    std::uint32_t here = 0;
    std::uint32_t rows = 0;
  };

 private:
  /// Reads whole rows of a list, from one of them on, into host memory.
  using Fetch = std::function<void(std::uint64_t row, std::span<std::byte> bytes)>;

  template <class T>
  void read_runs(std::string const& name, std::vector<Run> const& runs, std::uint64_t first_row,
                 std::size_t width, T* rows) const {
    gather(runs, width * sizeof(T), reinterpret_cast<std::byte*>(rows),
           [&](std::uint64_t row, std::span<std::byte> bytes) {
             file_.read_piece<T>(name, (first_row + row) * width,
                                 {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)});
           });
  }
  static void gather(std::vector<Run> const& runs, std::size_t row_bytes, std::byte* rows,
                     Fetch const& fetch);
  static void fill_piece(std::vector<Run> runs, std::size_t row_bytes, std::uint32_t first,
                         std::span<std::byte> piece, Fetch const& fetch);

  io::CheckpointReader const& file_;
  std::array<std::uint64_t, 3> totals_;   ///< the rows of an array, by Per
  std::array<std::vector<Run>, 3> runs_;  ///< likewise, each in this rank's order
  std::size_t corners_;                   ///< on this rank
  Interpolation from_stored_angles_;      ///< empty if the checkpoint has the problem's ordinates
};

}  // namespace fluence::radiation
