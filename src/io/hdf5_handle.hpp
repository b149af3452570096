#pragma once

#include <hdf5.h>

namespace fluence::io {

/// Owns an HDF5 object, which is negative if it could not be opened. Calls on such a one just fail.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  Handle(Handle const&) = delete;
  Handle& operator=(Handle const&) = delete;

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// How every file is opened. It takes no lock, since many cluster file systems have none, and ours
/// get their names only when they are whole. Small writes are not buffered, so that each failure
/// shows in the call that made it.
struct FileAccess : Handle {
  FileAccess() : Handle(H5Pcreate(H5P_FILE_ACCESS)) {
    H5Pset_sieve_buf_size(*this, 0);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERS_MINOR == 10 && H5_VERS_RELEASE >= 7)
    H5Pset_file_locking(*this, false, true);
#endif
  }
};

/// HDF5 wants a name for a file in memory, and looks for it on the disk. None can have this one.
inline constexpr char const* name_in_memory = "/dev/null/fluence";

/// Comes before any other use of the library.
inline void start_hdf5() {
  H5dont_atexit();  // it would try again, and crash, to close a file that filled the disk
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

}  // namespace fluence::io
