#include <sys/resource.h>

#include <csignal>
#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/checkpoint.hpp"
#include "io/hdf5_file.hpp"
#include "io/result_file.hpp"
#include "parallel/blocks.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

// Three ranks run these cases together.
namespace fluence::test {
namespace {

namespace fs = std::filesystem;

parallel::Ranks all_ranks() {
  io::start_before_mpi();
  static parallel::World const world;
  return world;
}

/// The root's scratch directory, which lasts until every rank has done with it.
struct Together {
  Together() = default;
  ~Together() { ranks.gather(0); }
  Together(Together const&) = delete;
  Together& operator=(Together const&) = delete;

  std::ptrdiff_t files() const { return std::distance(fs::directory_iterator(scratch.path()), {}); }

  parallel::Ranks ranks = all_ranks();
  Scratch scratch;
  fs::path path = ranks.first_text(scratch.path() / "run.checkpoint");
};

/// Writes the squares of 0 to `count`, which the ranks take in turns of `turn`, the last first.
void write_squares(parallel::Ranks ranks, fs::path const& path, std::uint64_t count,
                   std::uint64_t turn) {
  io::CheckpointWriter file(ranks, path);
  file.write_text("about/name", ranks.is_root() ? "squares" : "not the root's");
  file.write_pieces<double>("squares", count, [&](io::Put<double> const& put) {
    for (std::uint64_t piece = (count + turn - 1) / turn; piece-- > 0;) {
      if (piece % ranks.size() != static_cast<std::uint64_t>(ranks.rank())) continue;
      std::vector<double> values;
      for (std::uint64_t i = piece * turn; i < std::min(count, (piece + 1) * turn); ++i) {
        values.push_back(i * i);
      }
      put(piece * turn, values);
    }
  });
  file.write_by_rank("ranks", std::vector<int>(ranks.rank(), ranks.rank()));
  file.write_by_rank("nothing", std::vector<float>());
  file.write_value("wide", Uint128{5} << 100);
  file.commit();
}

/// A limit on this process's files stands for a disk that fills.
class SmallDisk {
 public:
  explicit SmallDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &usual_);
    rlimit const small{bytes, usual_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  ~SmallDisk() {
    setrlimit(RLIMIT_FSIZE, &usual_);
    std::signal(SIGXFSZ, handler_);
  }
  SmallDisk(SmallDisk const&) = delete;
  SmallDisk& operator=(SmallDisk const&) = delete;

 private:
  rlimit usual_{};
  void (*handler_)(int);
};

}  // namespace

TEST_CASE("Ranks sort their things into blocks, and write them in order") {
  Together const run;
  REQUIRE(run.ranks.size() == 3);
  std::vector<std::vector<std::uint32_t>> const held{{1, 3, 4, 6}, {}, {0, 2, 3, 5}};
  std::vector<double> values;
  for (std::uint32_t const n : held[run.ranks.rank()])
    values.insert(values.end(), {1. * n, -1. * n});
  parallel::Blocks const blocks(run.ranks, held[run.ranks.rank()], 7);
  CHECK(blocks.sort(values, 2).size() == (run.ranks.rank() < 2 ? 4 : 6));

  io::ResultFile file(run.ranks, run.path);
  file.write("before", "text");
  file.write_by_rank("rows", blocks.sort(values, 2), {2}, "cm");
  file.write("after", "text");
  file.commit();
  io::Hdf5Array const rows = io::Hdf5File(run.path).read("rows");
  CHECK(rows.values == std::vector<double>{0, 0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6});
  CHECK(rows.shape == std::vector<std::size_t>{7, 2});
  CHECK(rows.units == "cm");
}

TEST_CASE("A checkpoint is read in pieces, by any number of ranks") {
  Together const run;
  // The second has pieces that are too long for one message.
  auto const [count, turn] = GENERATE(table<int, int>({{1000, 37}, {4'300'000, 2'100'000}}));
  if (run.ranks.is_root()) run.scratch.write("run.checkpoint.0123abcd.part", "of a killed run");
  if (run.ranks.is_root()) run.scratch.write("run.checkpoint.mine.part", "the user's");
  write_squares(run.ranks, run.path, count, turn);
  if (run.ranks.is_root()) CHECK(run.files() == 2);

  for (parallel::Ranks const readers : {run.ranks, parallel::Ranks()}) {
    io::CheckpointReader const file(readers, run.path);
    CHECK(file.read_text("about/name") == "squares");
    CHECK(file.read<int>("ranks") == std::vector{1, 2, 2});
    CHECK(file.read<float>("nothing").empty());
    CHECK((file.read_value<Uint128>("wide") >> 100) == 5);
    std::vector<double> last(2);
    file.read_piece<double>("squares", count - 2, last);
    CHECK(last == std::vector{(count - 2.) * (count - 2), (count - 1.) * (count - 1)});

    CHECK_FALSE(file.has("about/more"));
    CHECK_THROWS_WITH(file.read<int>("about/more"), mentions("is missing"));
    CHECK_THROWS_WITH(file.read<float>("ranks"), mentions("of another type"));
    CHECK_THROWS_WITH(file.read_piece<double>("squares", count - 1, last), mentions("too short"));
  }
}

TEST_CASE("A checkpoint is refused if any byte has changed, or its length") {
  Together const run;
  write_squares(run.ranks, run.path, 20, 3);
  std::string const whole = read_file(run.path);
  auto const own = run.scratch.write("copy", whole);
  std::fstream copy(own, std::ios::binary | std::ios::in | std::ios::out);
  int accepted = 0;
  for (std::size_t i = run.ranks.rank(); i < whole.size(); i += run.ranks.size()) {
    copy.seekp(i).put(whole[i] ^ (1 << i % 8)).flush();
    try {
      io::CheckpointReader const file({}, own);
      ++accepted;
    } catch (InputError const&) {
      copy.seekp(i).put(whole[i]).flush();
    }
  }
  CHECK(accepted == 0);
  CHECK_NOTHROW(io::CheckpointReader({}, own));

  for (auto const& [text, cause] : {std::pair{whole.substr(0, whole.size() - 1), "truncated"},
                                    {whole.substr(0, 10), "truncated"},
                                    {whole + "x", "should have"},
                                    {whole.substr(0, whole.size() - 1) + "?", "checksum"},
                                    {std::string(600, 'x'), "not a checkpoint"}}) {
    run.ranks.gather(0);
    if (run.ranks.is_root()) run.scratch.write("run.checkpoint", text);
    run.ranks.gather(0);
    CHECK_THROWS_WITH(io::CheckpointReader(run.ranks, run.path), mentions(cause));
  }
  CHECK_THROWS_AS(io::CheckpointReader(run.ranks, run.path.parent_path()), InputError);
}

TEST_CASE("When one rank fails to write, all are told, and the earlier file stays") {
  Together const run;
  write_squares(run.ranks, run.path, 20, 3);
  std::string const earlier = read_file(run.path);
  int const failing = GENERATE(0, 2);

  SECTION("as its disk is full") {
    // A rank that writes through the root does not touch the disk.
    if (failing != 0 && !io::SharedFile(run.ranks, run.path, "a trial").is_direct()) return;
    rlim_t const room = GENERATE(600, 100'000);
    std::optional<SmallDisk> disk;
    if (run.ranks.rank() == failing) disk.emplace(room);
    std::string message;
    try {
      write_squares(run.ranks, run.path, 100'000, 10'000);
    } catch (parallel::SharedFailure const& fault) {
      message = fault.what();
    }
    disk.reset();
    CHECK_THAT(message, mentions("cannot write the checkpoint") && mentions("File too large"));
  }
  SECTION("as it cannot make its piece") {
    io::CheckpointWriter file(run.ranks, run.path);
    auto const piece = [&](io::Put<int> const& put) {
      std::vector<int> const values(10'000);
      put(run.ranks.rank() * values.size(), values);
      if (run.ranks.rank() == failing) throw std::runtime_error("no more");
      put((3 + run.ranks.rank()) * values.size(), values);
    };
    CHECK_THROWS_WITH(file.write_pieces<int>("list", 60'000, piece), mentions("no more"));
    CHECK_THROWS_AS(file.commit(), parallel::SharedFailure);
  }
  CHECK(read_file(run.path) == earlier);
  if (run.ranks.is_root()) CHECK(run.files() == 1);
}

}  // namespace fluence::test
