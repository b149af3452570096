#include "library/output_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "core/log.hpp"
#include "io/output_path.hpp"
#include "io/result_reader.hpp"
#include "io/xml.hpp"
#include "library/build.hpp"
#include "library/checkpoints.hpp"
#include "library/failure.hpp"
#include "library/merged_provenance.hpp"
#include "radiation/output/xdmf.hpp"

namespace fluence {
namespace {

namespace fs = std::filesystem;

/// The solver is not yet known, so the XDMF file's name is always among them.
std::vector<fs::path> files_of_run(fs::path const& results) {
  return {results, checkpoint_beside(results), radiation::xdmf_beside(results)};
}

struct NumberedName {
  fs::path results;
  std::unique_ptr<io::OutputClaim> claim;
};

/// Claims the first of NAME.1.h5, NAME.2.h5... that no run has used.
NumberedName claim_numbered_name(fs::path const& results) {
  for (int number = 1;; ++number) {
    fs::path name = results;
    if (name.extension() == ".h5") name.replace_extension();
    name += fmt::format(".{}.h5", number);
    auto const is_used = [&] {
      return std::ranges::any_of(files_of_run(name),
                                 [](fs::path const& file) { return exists(symlink_status(file)); });
    };
    if (is_used()) continue;
    try {
      auto claim = std::make_unique<io::OutputClaim>(files_of_run(name));
      if (!is_used()) return {name, std::move(claim)};
    } catch (io::OutputInUse const&) {
      continue;
    }
  }
}

/// Whether running `identity` again only repeats a stored result. One that is unreadable is not
/// repeated.
bool repeats(fs::path const& results, Identity const& identity) {
  bool is_same = false;
  attempt([&] {
    io::ResultReader const result(results);
    Identity const stored = Identity::read(result);
    is_same = !is_merged(result) && result.text_attribute("commit") == commit() &&
              stored.input == identity.input && stored.hashes == identity.hashes;
  });
  return is_same;
}

/// The XDMF file of `results`, rewritten for their new name. Empty if they have none.
std::string renamed_xdmf(fs::path const& results, fs::path const& new_name) {
  fs::path const xdmf = radiation::xdmf_beside(results);
  if (!fs::is_regular_file(xdmf)) return {};
  std::ifstream stream(xdmf, std::ios::binary);
  std::string const text(std::istreambuf_iterator<char>(stream), {});
  auto const reference = [](fs::path const& file) {
    return fmt::format(">./{}:/", io::escape_xml(file.filename().string()));
  };
  std::string const old = reference(results);
  std::string renamed;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(old, done)) != std::string::npos;) {
    renamed += text.substr(done, at - done) + reference(new_name);
    done = at + old.size();
  }
  return done == 0 ? "" : renamed + text.substr(done);
}

/// An earlier result under a second, numbered name. Its first is left for the new result to take,
/// so that it has one at every moment. Unless that happens, the second is removed again.
class EarlierResult {
 public:
  /// Where the results' name is a link, the numbered one lies beside its target.
  explicit EarlierResult(fs::path const& results)
      : results_(results),
        kept_(
            claim_numbered_name(fs::is_symlink(results) ? io::destination_of(results) : results)) {}

  ~EarlierResult() {
    if (is_replaced_) return;
    std::error_code ignored;
    for (fs::path const& file : files_of_run(kept_.results)) fs::remove(file, ignored);
  }
  EarlierResult(EarlierResult const&) = delete;
  EarlierResult& operator=(EarlierResult const&) = delete;

  void add_numbered_name() {
    std::error_code has_no_links;
    fs::create_hard_link(io::destination_of(results_), kept_.results, has_no_links);
    if (has_no_links) {
      io::AtomicFile copy(kept_.results);
      fs::copy_file(results_, copy.temporary(), fs::copy_options::overwrite_existing);
      copy.commit();
    }
    std::string const xdmf = renamed_xdmf(results_, kept_.results);
    has_xdmf_ = !xdmf.empty();
    if (has_xdmf_) io::AtomicFile(radiation::xdmf_beside(kept_.results)).commit(xdmf);
  }

  /// Once the new result has the first name. Returns the second.
  fs::path keep() {
    is_replaced_ = true;
    std::error_code ignored;
    if (has_xdmf_) fs::remove(io::destination_of(radiation::xdmf_beside(results_)), ignored);
    return kept_.results;
  }

 private:
  fs::path results_;
  NumberedName kept_;
  bool has_xdmf_ = false;
  bool is_replaced_ = false;
};

}  // namespace

fs::path OutputFiles::checkpoint() const { return checkpoint_beside(results_); }

void OutputFiles::claim() {
  if (!ranks_.is_root()) return;
  io::require_replaceable(results_);
  claim_ = std::make_unique<io::OutputClaim>(files_of_run(results_));
}

void OutputFiles::write(std::function<void()> const& work) {
  for (;;) {
    if (!has_claim()) move_to_numbered_names();
    try {
      work();
      return;
    } catch (parallel::SharedFailure const&) {
      // A new owner removes unfinished files, so a claim lost even after `confirm_claim` ends here.
      if (has_claim()) throw;
    }
  }
}

void OutputFiles::confirm_claim() const {
  if (!has_claim()) throw parallel::SharedFailure("another run has taken " + results_.string());
}

fs::path OutputFiles::commit(io::ResultFile& file, Identity const& identity) const {
  confirm_claim();
  std::optional<EarlierResult> earlier;
  on_root([&] {
    if (!keeps_earlier_ || !fs::is_regular_file(results_) || repeats(results_, identity)) return;
    earlier.emplace(results_).add_numbered_name();
  });
  file.commit();
  return earlier ? earlier->keep() : fs::path();
}

bool OutputFiles::has_claim() const { return !ranks_.first_text(is_owner() ? "yes" : "").empty(); }

void OutputFiles::move_to_numbered_names() {
  std::string name;
  on_root([&] {
    NumberedName numbered = claim_numbered_name(results_);
    claim_ = std::move(numbered.claim);
    name = numbered.results;
    log_warning(fmt::format(
        "this run has lost its claim on {}, as happens when it is suspended and another takes "
        "over; it goes on as if given -o {}",
        results_.string(), name));
  });
  results_ = ranks_.first_text(name);
}

void OutputFiles::on_root(std::function<void()> const& work) const {
  std::string const fault = ranks_.first_text(ranks_.is_root() ? attempt(work).message : "");
  if (fault.empty()) return;
  throw parallel::SharedFailure(
      fmt::format("cannot give {} a numbered name: {}", results_.string(), fault));
}

}  // namespace fluence
