#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/atomic_file.hpp"
#include "io/element.hpp"
#include "parallel/ranks.hpp"

namespace fluence::io {

/// Comes before MPI starts. Otherwise a parallel HDF5 has the end of MPI close its files, and
/// crashes on any that filled the disk.
void start_before_mpi();

/// In place of a path, for a file that stays in memory.
struct InMemory {};

/// An HDF5 file that ranks write together, and that appears only on `commit`.
///
/// The root alone makes its structure and writes what is small. Large datasets are filled by every
/// rank: by MPI-IO if HDF5 is parallel and all see the file, and else in pieces through the root.
/// So that no rank is left waiting, a failure is kept until all can throw it, as SharedFailure.
class SharedFile {
 public:
  using Shape = std::vector<std::uint64_t>;

  /// On all ranks. `what` names the file in messages. HDF5 leaves the first `preamble` bytes alone.
  SharedFile(parallel::Ranks ranks, std::filesystem::path const& path, std::string what,
             std::size_t preamble = 0);
  SharedFile(parallel::Ranks ranks, InMemory /*unused*/, std::string what);
  ~SharedFile();
  SharedFile(SharedFile const&) = delete;
  SharedFile& operator=(SharedFile const&) = delete;

  parallel::Ranks const& ranks() const { return ranks_; }
  std::filesystem::path const& temporary() const { return temporary_; }

  /// Whether each rank writes for itself. FLUENCE_MPI_IO=0 in the environment forbids that.
  bool is_direct() const { return is_direct_; }

  /// These act on the root, and do nothing elsewhere. `work` is given HDF5's name for the file.
  void on_root(std::function<void(std::int64_t file)> const& work);
  void write(std::string const& path, Element element, Shape const& shape, void const* values,
             char const* units);

  /// On all ranks, which between them put each row once. On the root, returns the offset in the
  /// file at which the rows lie, one after another.
  std::uint64_t write_pieces(std::string const& path, Element element, Shape const& shape,
                             char const* units, Pieces<std::byte> const& pieces);

  /// On all ranks. `last` is called on the root, once HDF5 has closed the temporary file.
  void commit(std::function<void()> const& last = [] {});

  /// On all ranks, in place of `commit` for a file in memory. All get its bytes.
  std::vector<std::byte> share_image();

 private:
  /// A dataset that is being filled.
  struct Rows;

  void attempt(std::function<void()> const& work);
  void share_failure();
  void close();

  bool fill_directly(Rows const& rows, Pieces<std::byte> const& pieces);
  void fill_through_root(Rows const& rows, Pieces<std::byte> const& pieces);
  void send_to_root(Rows const& rows, Pieces<std::byte> const& pieces);

  parallel::Ranks ranks_;
  std::string what_;
  std::optional<AtomicFile> target_;  ///< on the root
  std::filesystem::path temporary_;
  bool is_direct_ = false;
  std::int64_t file_ = -1;  ///< on the root
  std::string failure_;
};

}  // namespace fluence::io
