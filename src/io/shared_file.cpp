#include "io/shared_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "io/hdf5_objects.hpp"
#include "parallel/communicator.hpp"

#ifdef H5_HAVE_PARALLEL
#include "parallel/runtime.hpp"
#endif

namespace fluence::io {
namespace {

/// The most that goes in one message or one write, unless a single row is longer.
constexpr std::size_t slice_bytes = 1 << 24;

/// Up to this, passing a dataset through the root is quicker than opening the file on all ranks.
constexpr std::size_t small_dataset_bytes = 1 << 16;

/// Comes before each slice that is sent to the root. One of no bytes is a rank's last.
struct SliceHeader {
  std::uint64_t first = 0;
  std::uint64_t bytes = 0;
};

#ifdef H5_HAVE_PARALLEL
/// A disk of the root's node is not one that all can see.
bool can_use_mpi_io(std::filesystem::path const& path) {
  char const* const setting = std::getenv("FLUENCE_MPI_IO");
  return (setting == nullptr || std::string_view(setting) != "0") &&
         access(path.c_str(), W_OK) == 0;
}

/// On all ranks. Negative on failure.
hid_t open_on_all(std::filesystem::path const& path) {
  FileAccess const settings;
  H5Pset_fapl_mpio(settings, parallel::all_ranks(), parallel::no_hints());
  return H5Fopen(path.c_str(), H5F_ACC_RDWR, settings);
}
#else
bool can_use_mpi_io(std::filesystem::path const& /*path*/) { return false; }
hid_t open_on_all(std::filesystem::path const& /*path*/) { return -1; }
#endif

}  // namespace

void start_before_mpi() { start_hdf5(); }

struct SharedFile::Rows {
  std::string path;
  Element element;
  std::uint64_t row_bytes = 0;

  /// Calls `pieces`, and passes on what it puts in slices of bounded size.
  void slice(Pieces<std::byte> const& pieces, Put<std::byte> const& take) const {
    std::size_t const most = std::max<std::size_t>(slice_bytes / row_bytes, 1) * row_bytes;
    pieces([&](std::uint64_t first, std::span<std::byte const> bytes) {
      for (std::size_t done = 0; done < bytes.size(); done += most) {
        take(first + done / row_bytes, bytes.subspan(done, std::min(most, bytes.size() - done)));
      }
    });
  }

  void write(hid_t dataset, std::uint64_t first, std::span<std::byte const> bytes) const {
    errno = 0;
    RowSelection const rows(dataset, first, bytes.size() / row_bytes);
    check(H5Dwrite(dataset, ElementType(element), rows.in_memory, rows.in_file, H5P_DEFAULT,
                   bytes.data()));
  }
};

SharedFile::SharedFile(parallel::Ranks ranks, std::filesystem::path const& path, std::string what,
                       std::size_t preamble)
    : ranks_(ranks), what_(std::move(what)) {
  start_hdf5();
  on_root([&](hid_t /*none*/) {
    temporary_ = target_.emplace(path).temporary();
    Handle const creation(H5Pcreate(H5P_FILE_CREATE));
    check(H5Pset_userblock(creation, preamble));
    file_ = check(H5Fcreate(temporary_.c_str(), H5F_ACC_TRUNC, creation, FileAccess()));
  });
  share_failure();
  temporary_ = ranks_.first_text(temporary_);
  is_direct_ = ranks_.size() > 1 && ranks_.exclusive_scan(!can_use_mpi_io(temporary_)).total == 0;
}

SharedFile::SharedFile(parallel::Ranks ranks, InMemory /*unused*/, std::string what)
    : ranks_(ranks), what_(std::move(what)) {
  start_hdf5();
  on_root([&](hid_t /*none*/) {
    constexpr std::size_t increment = 1 << 20;
    FileAccess const access;
    check(H5Pset_fapl_core(access, increment, false));
    file_ = check(H5Fcreate(name_in_memory, H5F_ACC_TRUNC, H5P_DEFAULT, access));
  });
  share_failure();
}

SharedFile::~SharedFile() {
  if (file_ >= 0) H5Fclose(file_);
}

/// Does nothing after a failure.
void SharedFile::attempt(std::function<void()> const& work) {
  if (!failure_.empty()) return;
  errno = 0;
  try {
    work();
  } catch (std::exception const& fault) {
    if (!failure_.empty()) return;
    bool const is_memory = dynamic_cast<std::bad_alloc const*>(&fault) != nullptr;
    failure_ = fmt::format("cannot write {}: {}", what_,
                           is_memory ? "the host is out of memory" : fault.what());
    if (!ranks_.is_root()) failure_ += fmt::format(" (on rank {})", ranks_.rank());
  }
}

void SharedFile::share_failure() {
  failure_ = ranks_.first_text(failure_);
  if (!failure_.empty()) throw parallel::SharedFailure(failure_);
}

void SharedFile::on_root(std::function<void(hid_t)> const& work) {
  if (ranks_.is_root()) attempt([&] { work(file_); });
}

void SharedFile::close() {
  on_root([&](hid_t /*file*/) { check(H5Fclose(std::exchange(file_, -1))); });
}

void SharedFile::write(std::string const& path, Element element, Shape const& shape,
                       void const* values, char const* units) {
  on_root(
      [&](hid_t file) { create_dataset(file, path, ElementType(element), shape, values, units); });
}

std::uint64_t SharedFile::write_pieces(std::string const& path, Element element, Shape const& shape,
                                       char const* units, Pieces<std::byte> const& pieces) {
  Rows const rows{path, element,
                  std::accumulate(shape.begin() + 1, shape.end(), std::uint64_t{element.size},
                                  std::multiplies())};
  write(path, element, shape, nullptr, units);
  if (shape[0] == 0 || rows.row_bytes == 0) return 0;

  std::uint64_t offset = 0;
  on_root([&](hid_t file) {
    offset = H5Dget_offset(Handle(check(H5Dopen2(file, path.c_str(), H5P_DEFAULT))));
  });

  std::uint64_t bytes_put = 0;
  auto const counted = [&](Put<std::byte> const& put) {
    pieces([&](std::uint64_t first, std::span<std::byte const> bytes) {
      bytes_put += bytes.size();
      put(first, bytes);
    });
  };
  std::uint64_t const total = shape[0] * rows.row_bytes;
  bool const is_large = total > small_dataset_bytes;
  if (is_large) is_direct_ = is_direct_ && fill_directly(rows, counted);
  if (!is_large || !is_direct_) {
    ranks_.is_root() ? fill_through_root(rows, counted) : send_to_root(rows, counted);
  }
  share_failure();
  if (ranks_.exclusive_scan(bytes_put).total != total) {
    failure_ = fmt::format("the ranks' pieces of {} do not fit its shape", path);
    throw parallel::SharedFailure(failure_);
  }
  return offset;
}

/// False if MPI-IO cannot open the file, as some cannot when there is a colon in its path. While
/// all have it open they change nothing of its structure, so HDF5 has no reason to make one rank
/// wait for another that has failed.
bool SharedFile::fill_directly(Rows const& rows, Pieces<std::byte> const& pieces) {
  close();
  share_failure();
  hid_t const file = open_on_all(temporary_);
  bool const is_open = ranks_.exclusive_scan(file < 0).total == 0;
  if (is_open) {
    Handle const dataset(H5Dopen2(file, rows.path.c_str(), H5P_DEFAULT));
    attempt([&] {
      rows.slice(pieces, [&](auto first, auto bytes) { rows.write(dataset, first, bytes); });
    });
  }
  if (file >= 0) {
    herr_t const closed = H5Fclose(file);
    attempt([&] {
      check(closed);
      flush_to_disk(temporary_);
    });
  }
  share_failure();
  on_root([&](hid_t /*none*/) {
    file_ = check(H5Fopen(temporary_.c_str(), H5F_ACC_RDWR, FileAccess()));
  });
  return is_open;
}

/// The root takes a slice from each rank in turn, so that all prepare their next ones meanwhile.
/// After a failure it still takes them.
void SharedFile::fill_through_root(Rows const& rows, Pieces<std::byte> const& pieces) {
  Handle const dataset(H5Dopen2(file_, rows.path.c_str(), H5P_DEFAULT));
  std::vector<int> senders(ranks_.size() - 1);
  std::iota(senders.begin(), senders.end(), 1);
  std::vector<std::byte> slice;
  auto const has_ended = [&](int sender) {
    SliceHeader header;
    parallel::Ranks::receive(sender, as_writable_bytes(std::span(&header, 1)));
    if (header.bytes == 0) return true;
    slice.resize(header.bytes);
    parallel::Ranks::receive(sender, slice);
    attempt([&] { rows.write(dataset, header.first, slice); });
    return false;
  };
  attempt([&] {
    rows.slice(pieces, [&](auto first, auto bytes) {
      rows.write(dataset, first, bytes);
      std::erase_if(senders, has_ended);
    });
  });
  while (!senders.empty()) std::erase_if(senders, has_ended);
}

void SharedFile::send_to_root(Rows const& rows, Pieces<std::byte> const& pieces) {
  auto const announce = [](SliceHeader const& header) {
    parallel::Ranks::send(0, as_bytes(std::span(&header, 1)));
  };
  attempt([&] {
    rows.slice(pieces, [&](std::uint64_t first, std::span<std::byte const> bytes) {
      announce({first, bytes.size()});
      parallel::Ranks::send(0, bytes);
    });
  });
  announce({});
}

void SharedFile::commit(std::function<void()> const& last) {
  close();
  on_root([&](hid_t /*none*/) {
    last();
    target_->commit();
  });
  share_failure();
}

std::vector<std::byte> SharedFile::share_image() {
  std::vector<std::byte> image;
  on_root([&](hid_t file) {
    check(H5Fflush(file, H5F_SCOPE_LOCAL));
    image.resize(check(H5Fget_file_image(file, nullptr, 0)));
    check(H5Fget_file_image(file, image.data(), image.size()));
  });
  close();
  std::uint64_t const bytes = ranks_.gather(image.size())[0];
  attempt([&] { image.resize(bytes); });
  share_failure();
  if (ranks_.size() > 1) parallel::broadcast(image);
  return image;
}

}  // namespace fluence::io
