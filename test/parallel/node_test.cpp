#include "parallel/node.hpp"

#include <cstdlib>
#include <vector>

#include "parallel/exchange.hpp"
#include "support/catch.hpp"

// Three ranks of one node run these cases together.
namespace fluence::test {
namespace {

/// Sets an environment variable, or with null unsets it, for as long as this lives.
class Variable {
 public:
  Variable(char const* name, char const* value) : name_(name) {
    if (char const* const before = std::getenv(name)) before_ = before;
    set(value);
  }
  ~Variable() { set(before_ ? before_->c_str() : nullptr); }
  Variable(Variable const&) = delete;
  Variable& operator=(Variable const&) = delete;

  void set(char const* value) const {
    static_cast<void>(value != nullptr ? setenv(name_, value, 1) : unsetenv(name_));
  }

 private:
  char const* name_;
  std::optional<std::string> before_;
};

std::optional<int> const rank_at_start = parallel::local_rank_before_mpi();

}  // namespace

TEST_CASE("The launcher gives a rank its GPU before MPI starts, and the rank keeps it") {
  parallel::World const world;
  CHECK(rank_at_start == world.rank());
  CHECK(world.local_rank() == world.rank());
  CHECK(!parallel::local_rank_before_mpi());
}

TEST_CASE("The number from mpirun overrules the one that its ranks inherit from Slurm") {
  Variable const hydra("MPI_LOCALRANKID", nullptr);
  Variable const slurm("SLURM_LOCALID", "0");
  Variable const open_mpi("OMPI_COMM_WORLD_LOCAL_RANK", "2");
  CHECK(parallel::launcher_local_rank() == 2);
  open_mpi.set(nullptr);
  CHECK(parallel::launcher_local_rank() == 0);
  for (char const* const bad : {"", "-1", "2x", "99999999999"}) {
    slurm.set(bad);
    CHECK(!parallel::launcher_local_rank());
  }
}

TEST_CASE("Ranks take different GPUs, whatever their launcher says") {
  CHECK(parallel::agreed_local_rank(std::vector{2, 0, 1}, 0) == 2);
  CHECK(parallel::agreed_local_rank(std::vector{0, 0, 0}, 2) == 2);
  CHECK(parallel::agreed_local_rank(std::vector{1, -1, 0}, 0) == 0);
  CHECK(parallel::agreed_local_rank(std::vector{-1}, 0) == 0);

  parallel::World const started;
  Variable const same("OMPI_COMM_WORLD_LOCAL_RANK", "0");
  CHECK(parallel::World().local_rank() == started.rank());
}

TEST_CASE("Ranks share a device only if its identity is the same") {
  parallel::World const world;
  std::string const start("GPU\0", 4);  // a UUID is bytes
  CHECK(ranks_sharing(world, start + std::to_string(world.rank())) == 1);
  CHECK(ranks_sharing(world, start) == 3);
  CHECK(ranks_sharing(world, world.rank() == 1 ? "b" : "a") == (world.rank() == 1 ? 1 : 2));
}

TEST_CASE("Messages go through the host unless the user says otherwise") {
  Variable const cray("MPICH_GPU_SUPPORT_ENABLED", nullptr);
  Variable const own("FLUENCE_GPU_AWARE_MPI", nullptr);
  CHECK(!parallel::is_gpu_aware());
  own.set("1");
  CHECK(parallel::is_gpu_aware());
  own.set("0");
  cray.set("1");
  CHECK(!parallel::is_gpu_aware());
}

}  // namespace fluence::test
