// Preloaded into the program, this lets a test act at exact points of a run, and so with no race.
// At each it runs a shell script in the working directory, if the test has written one:
//
//   on_start RANK         when a rank has started MPI
//   in_checkpoint N       when the root has written a part of its Nth checkpoint, or of the results
//   after_checkpoint N    when that has taken its name
//   in_events N           before the Nth write of events, which another thread makes
//
// There, $PPID is the rank's process. Other files there make faults, for as long as they exist:
//
//   fail       every rank but the root meets one
//   full       the disk is full for the files whose names hold this one's text
//   deaf       starting MPI has SIGUSR1 ignored
//   meminfo    stands for /proc/meminfo
//
// No file can be locked, as on many clusters.

#include <dlfcn.h>
#include <hdf5.h>
#include <mpi.h>
#include <sys/file.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

namespace {

int own_rank = 0;
int checkpoints = 0;
int writes = 0;
int writes_of_events = 0;

void cue(std::string const& script, int number) {
  if (access(script.c_str(), R_OK) != 0) return;
  // NOLINTNEXTLINE(bugprone-command-processor): the test writes the command
  if (std::system(("exec sh " + script + " " + std::to_string(number)).c_str()) < 0) std::abort();
}

template <class Function>
Function* real(Function* /*own*/, char const* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// If so, sets errno as a full disk does. Otherwise it keeps the reason for an earlier failure.
bool is_full(int descriptor) {
  int const earlier = errno;
  std::string part;
  std::error_code ignored;
  bool const full =
      std::ifstream("full") >> part &&
      std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored)
              .filename()
              .string()
              .find(part) != std::string::npos;
  errno = full ? ENOSPC : earlier;
  return full;
}

char const* stand_in_for(char const* path) {
  bool const has_one = std::string_view(path) == "/proc/meminfo" && access("meminfo", R_OK) == 0;
  return has_one ? "meminfo" : path;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  unsetenv("LD_PRELOAD");
  int const status = PMPI_Init_thread(argc, argv, required, provided);
  PMPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  if (access("deaf", F_OK) == 0) std::signal(SIGUSR1, SIG_IGN);
  cue("on_start", own_rank);
  return status;
}

int MPI_Allreduce(void const* from, void* to, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm ranks) {
  if (own_rank > 0 && access("fail", F_OK) == 0) throw std::runtime_error("the node is on fire");
  return PMPI_Allreduce(from, to, count, type, operation, ranks);
}

herr_t H5Dwrite(hid_t dataset, hid_t type, hid_t memory, hid_t file, hid_t transfer,
                void const* values) {
  if (own_rank == 0 && ++writes == 3) cue("in_checkpoint", checkpoints + 1);
  return real(H5Dwrite, "H5Dwrite")(dataset, type, memory, file, transfer, values);
}

ssize_t write(int descriptor, void const* bytes, size_t count) {
  return is_full(descriptor) ? -1 : real(write, "write")(descriptor, bytes, count);
}

ssize_t writev(int descriptor, iovec const* pieces, int count) {
  return is_full(descriptor) ? -1 : real(writev, "writev")(descriptor, pieces, count);
}

ssize_t pwrite(int descriptor, void const* bytes, size_t count, off_t offset) {
  if (gettid() != getpid()) cue("in_events", ++writes_of_events);
  return is_full(descriptor) ? -1 : real(pwrite, "pwrite")(descriptor, bytes, count, offset);
}

ssize_t pwrite64(int descriptor, void const* bytes, size_t count, off64_t offset) {
  return pwrite(descriptor, bytes, count, offset);
}

FILE* fopen(char const* path, char const* mode) { return fopen64(path, mode); }

FILE* fopen64(char const* path, char const* mode) {
  return real(fopen64, "fopen64")(stand_in_for(path), mode);
}

int flock(int /*descriptor*/, int /*operation*/) noexcept {
  errno = ENOLCK;
  return -1;
}

int rename(char const* from, char const* to) noexcept {
  int const status = real(rename, "rename")(from, to);
  writes = 0;
  if (std::string_view(to).ends_with(".checkpoint")) cue("after_checkpoint", ++checkpoints);
  return status;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
