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

/// Comes before any other use of the library.
inline void start_hdf5() {
  H5dont_atexit();  // it would try again, and crash, to close a file that filled the disk
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

}  // namespace fluence::io
