#include "io/output_claim.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <cstring>
#include <ctime>
#include <mutex>
#include <optional>
#include <random>
#include <set>

#include "io/atomic_file.hpp"
#include "io/claim_owner.hpp"
#include "io/open_file.hpp"
#include "io/output_path.hpp"

namespace fluence::io {

namespace fs = std::filesystem;

namespace {

constexpr char const* record_prefix = "owner-";
constexpr std::chrono::milliseconds between_looks{100};

fs::path claim_folder(fs::path const& file) { return destination_of(file) += ".claim"; }

std::string random_name() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

/// Whether `file` has got a lock that really keeps others out. Some file systems grant every lock.
bool lock_exclusively(OpenFile const& file, fs::path const& path) {
  return flock(file, LOCK_EX | LOCK_NB) == 0 &&
         flock(OpenFile(path, O_RDWR), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/// The time that a file made in `folder` gets. On NFS that is the server's, as are the heartbeats.
std::time_t time_in(fs::path const& folder) {
  fs::path const probe = folder / (".claim-" + random_name());
  struct stat status {};
  bool const is_made = fstat(OpenFile(probe, O_WRONLY | O_CREAT | O_EXCL), &status) == 0;
  unlink(probe.c_str());
  return is_made ? status.st_mtime : std::time(nullptr);
}

/// A record as another process finds it.
struct FoundRecord {
  ClaimOwner owner;
  timespec heartbeat{};
};

/// Nothing if it has gone. Opening a file makes NFS ask the server, and not its cache.
std::optional<FoundRecord> read_record(fs::path const& path) {
  OpenFile const file(path, O_RDONLY);
  struct stat status {};
  if (fstat(file, &status) != 0 && stat(path.c_str(), &status) != 0) return {};
  std::string text(4096, '\0');
  text.resize(std::max<ssize_t>(read(file, text.data(), text.size()), 0));
  return FoundRecord{ClaimOwner::from_record(text), status.st_mtim};
}

/// Removes the claims of dead owners, on behalf of the process `self`.
class StaleClaims {
 public:
  StaleClaims(ClaimOwner self, Heartbeat heartbeat)
      : self_(std::move(self)), heartbeat_(heartbeat) {}

  /// Throws OutputInUse if the owner lives.
  void remove(fs::path const& file) {
    fs::path const folder = claim_folder(file);
    std::error_code absent;
    for (fs::path const& record : fs::directory_iterator(folder, absent)) {
      if (!record.filename().string().starts_with(record_prefix)) continue;
      if (!dead_.contains(record.filename())) require_dead(file, record);
      dead_.insert(record.filename());
      if (unlink(record.c_str()) != 0 && errno != ENOENT && errno != ESTALE) {
        throw InputError({folder.string()},
                         fmt::format("cannot remove this claim of a run that has died: {}",
                                     std::strerror(errno)),
                         "ask its owner to remove it, or name another output with -o");
      }
    }
    rmdir(folder.c_str());  // which leaves it if a new owner's record is there
  }

 private:
  void require_dead(fs::path const& file, fs::path const& record) const {
    std::optional const found = read_record(record);
    if (!found) return;
    auto const refuse = [&](std::string const& remedy) {
      throw OutputInUse({file.string()},
                        fmt::format("another run is writing this ({})", found->owner.describe()),
                        "wait for it to end, or name another output with -o" + remedy);
    };
    std::int64_t const silence =
        time_in(record.parent_path().parent_path()) - found->heartbeat.tv_sec;
    Liveness const liveness = found->owner.seen_from(self_, silence);
    if (liveness == Liveness::alive) refuse("");
    if (liveness == Liveness::dead || has_dropped_lock(found->owner, record)) return;
    // A heartbeat from the future says only that clocks differ.
    bool const is_recent = silence > -2 && silence < heartbeat_.lease.count();
    if (is_recent || beats_again(record, found->heartbeat)) {
      refuse(". If it has been killed, its claim lapses within two minutes");
    }
  }

  /// This tells of a death in another container of this node, whose processes cannot be seen.
  bool has_dropped_lock(ClaimOwner const& owner, fs::path const& record) const {
    return owner.holds_lock && !owner.boot.empty() && owner.boot == self_.boot &&
           lock_exclusively(OpenFile(record, O_RDWR), record);
  }

  /// This compares no two clocks. On Lustre, each node stamps files by its own.
  bool beats_again(fs::path const& record, timespec last) const {
    auto const end = std::chrono::steady_clock::now() + heartbeat_.watch;
    while (std::chrono::steady_clock::now() < end) {
      std::this_thread::sleep_for(between_looks);
      std::optional const now = read_record(record);
      if (!now) return false;
      if (now->heartbeat.tv_sec != last.tv_sec || now->heartbeat.tv_nsec != last.tv_nsec) {
        return true;
      }
    }
    return false;
  }

  ClaimOwner self_;
  Heartbeat heartbeat_;
  std::set<fs::path> dead_;  ///< an owner's records have one name, so it is watched once
};

}  // namespace

/// This process's record for one file, in its folder. Both are removed with it.
class OutputClaim::Record {
 public:
  Record(fs::path const& file, std::string name)
      : claim_(claim_folder(file)),
        folder_(claim_.parent_path() / (".claim-" + random_name())),
        name_(std::move(name)) {}

  ~Record() {
    file_.reset();  // NFS cannot remove a file that is open
    unlink((folder_ / name_).c_str());
    rmdir(folder_.c_str());
  }
  Record(Record const&) = delete;
  Record& operator=(Record const&) = delete;

  /// Makes the folder under its temporary name. Returns the system's error, or zero.
  int write(ClaimOwner owner) {
    if (mkdir(folder_.c_str(), 0777) != 0 && errno != EEXIST) return errno;
    // Whoever may replace the file may also remove a stale claim on it.
    if (struct stat parent{}; stat(claim_.parent_path().c_str(), &parent) == 0) {
      chmod(folder_.c_str(), parent.st_mode | S_IRWXU);
    }
    OpenFile const& file = file_.emplace(folder_ / name_, O_RDWR | O_CREAT | O_TRUNC);
    if (file < 0) return errno;
    owner.holds_lock = lock_exclusively(file, folder_ / name_);
    std::string const text = owner.record();
    errno = ENOSPC;
    if (::write(file, text.data(), text.size()) != std::ssize(text)) return errno;
    return fsync(file) != 0 && errno != EINVAL ? errno : 0;  // so that other nodes can read it
  }

  /// Gives the folder its name. Returns the system's error, or zero.
  int publish() {
    int const fault = std::rename(folder_.c_str(), claim_.c_str()) != 0 ? errno : 0;
    // NFS repeats a request whose answer was lost, and then reports a failure.
    if (fault != 0 && access((claim_ / name_).c_str(), F_OK) != 0) return fault;
    folder_ = claim_;
    return 0;
  }

  /// A new time stamp needs no room on the disk, and always goes to the server.
  bool renew() const {
    return utimensat(AT_FDCWD, (folder_ / name_).c_str(), nullptr, 0) == 0 ||
           (errno != ENOENT && errno != ESTALE);
  }

 private:
  fs::path claim_;
  fs::path folder_;
  std::string name_;
  std::optional<OpenFile> file_;
};

OutputClaim::OutputClaim(std::vector<fs::path> const& files, Heartbeat heartbeat) {
  ClaimOwner const self = ClaimOwner::this_process();
  StaleClaims stale(self, heartbeat);
  for (fs::path const& file : files) stale.remove(file);

  std::string const name = record_prefix + random_name();
  std::set<fs::path> claimed;
  for (fs::path const& file : files) {
    if (!claimed.insert(claim_folder(file)).second) continue;
    Record& record = *records_.emplace_back(std::make_unique<Record>(file, name));
    int fault = record.write(self);
    if (fault == ENOSPC || fault == EDQUOT) {  // perhaps with what a killed run was writing
      for (fs::path const& each : files) AtomicFile::remove_leftovers(each);
      fault = record.write(self);
    }
    if (fault != 0) refuse_output(file, fault);

    constexpr int most_tries = 20;
    for (int tries = 1; (fault = record.publish()) != 0; ++tries) {
      if (fault != ENOTEMPTY && fault != EEXIST && fault != ENOTDIR) refuse_output(file, fault);
      if (tries == most_tries) {
        throw OutputInUse({claim_folder(file).string()}, "this is in the way of a run's claim",
                          "move it, or name another output with -o");
      }
      stale.remove(file);  // or name the process that was quicker
      std::this_thread::sleep_for(between_looks);
    }
  }

  renewer_ = std::jthread([this, heartbeat](std::stop_token const& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, stop, heartbeat.interval, [&] { return stop.stop_requested(); })) {
      renew();
    }
  });
}

OutputClaim::~OutputClaim() = default;

bool OutputClaim::renew() const {
  return std::ranges::all_of(records_, [](auto const& record) { return record->renew(); });
}

}  // namespace fluence::io
