#include "fluence/radiation.hpp"
#include "library/call.hpp"
#include "library/input.hpp"
#include "radiation/coupling/coupled_solver.hpp"

namespace fluence::radiation {

class Solver::Impl {
 public:
  Impl(Context context, fluence::Problem const& problem, LocalMesh const* zones,
       SolverOptions options)
      : context_(std::move(context)) {
    Call const call(context_);
    std::optional<io::Section> input;
    call.together([&] {
      input = load_input(problem);
      input->set_default("solver", "radiation");
      input->choice<bool>("solver", {{"radiation", true}});
      call.take_device();
    });
    call.together([&] { solver.emplace(*input, zones, options, call.world()); });
  }

  ~Impl() {
    Call const call(context_);
    solver.reset();
  }

  Impl(Impl const&) = delete;
  Impl& operator=(Impl const&) = delete;

  void on_all_ranks(std::function<void()> const& work) const { Call(context_).together(work); }
  void on_this_rank(std::function<void()> const& work) const { Call(context_).guarded(work); }

  StepReport step(double length) {
    Call const call(context_);
    StopRequests stop(call);
    std::optional<StepReport> report;
    call.together([&] {
      try {
        report = solver->step(length, [&] {
          if (stop.due() == io::Due::to_stop) throw Interrupted();
        });
      } catch (Interrupted const&) {
        report.reset();
      }
    });
    if (!report) throw Interrupted();
    return *report;
  }

 private:
  Context context_;

 public:
  std::optional<CoupledSolver> solver;
};

Solver::Solver(Context const& context, fluence::Problem const& problem, SolverOptions options)
    : impl_(std::make_unique<Impl>(context, problem, nullptr, options)) {}

Solver::Solver(Context const& context, fluence::Problem const& problem, LocalMesh const& zones,
               SolverOptions options)
    : impl_(std::make_unique<Impl>(context, problem, &zones, options)) {}

Solver::~Solver() = default;
Solver::Solver(Solver&& other) noexcept = default;
Solver& Solver::operator=(Solver&& other) noexcept = default;

StepReport Solver::step(double length) { return impl_->step(length); }
double Solver::suggested_step() const { return impl_->solver->suggested_step(); }
double Solver::time() const { return impl_->solver->time(); }
std::size_t Solver::zone_count() const { return impl_->solver->zone_count(); }
std::vector<std::uint64_t> Solver::zone_numbers() const { return impl_->solver->zone_numbers(); }
LocalMesh const& Solver::mesh() const { return impl_->solver->mesh(); }
std::vector<double> Solver::group_bounds() const { return impl_->solver->problem().bounds; }
std::size_t Solver::width(Field field) const { return impl_->solver->width(field); }
std::uint64_t Solver::schedule_rebuilds() const { return impl_->solver->schedule_rebuilds(); }

void Solver::set_time(double time) {
  impl_->on_all_ranks([&] { impl_->solver->set_time(time); });
}

std::vector<double> Solver::get(Field field) const {
  std::vector<double> values(zone_count() * width(field));
  get(field, values);
  return values;
}

void Solver::get(Field field, std::span<double> values) const {
  impl_->on_this_rank([&] { impl_->solver->get(field, values); });
}

void Solver::set(Field field, std::span<double const> values) {
  impl_->on_all_ranks([&] { impl_->solver->set(field, values); });
}

void Solver::move_nodes(std::span<double const> coordinates) {
  impl_->on_all_ranks([&] { impl_->solver->move_nodes(coordinates); });
}

void Solver::save() {
  impl_->on_all_ranks([&] { impl_->solver->save(); });
}

void Solver::undo() {
  impl_->on_all_ranks([&] { impl_->solver->undo(); });
}

}  // namespace fluence::radiation
