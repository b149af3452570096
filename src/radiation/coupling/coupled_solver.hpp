#pragma once

#include "radiation/coupling/mesh_motion.hpp"
#include "radiation/coupling/zone_matter.hpp"
#include "radiation/coverage/coverage.hpp"
#include "radiation/memory_plan.hpp"
#include "radiation/time/integrator.hpp"

namespace fluence::radiation {

/// The radiation solver as a host code drives it; fluence/radiation.hpp describes the calls. Those
/// that change it are collective, and fail on all ranks alike. A caller's arrays may be in host or
/// device memory.
class CoupledSolver {
 public:
  /// `zones` takes the place of the input's [mesh], unless it is null.
  CoupledSolver(io::Section const& input, LocalMesh const* zones, SolverOptions options,
                parallel::World const& world);

  /// `pause` is called before each sweep, and may throw on all ranks.
  StepReport step(double length, std::function<void()> const& pause);
  double suggested_step() const;

  double time() const { return integrator_->controller.now(); }
  void set_time(double time);

  std::size_t zone_count() const { return model_.domain.zone_count(); }
  std::vector<std::uint64_t> zone_numbers() const;
  std::size_t width(Field field) const;
  void get(Field field, std::span<double> values);
  void set(Field field, std::span<double const> values);

  Problem const& problem() const { return problem_; }
  LocalMesh const& mesh() const { return local_mesh_; }
  void move_nodes(std::span<double const> coordinates);

  /// How many times the nodes have moved so that the sweep's order was found afresh.
  std::uint64_t schedule_rebuilds() const { return schedule_rebuilds_; }

  void save();
  void undo();

 private:
  /// Those of GivenProperties. A saved state shares them, until they are next set.
  struct GivenArrays {
    std::shared_ptr<exec::Array<double>> absorption;
    std::shared_ptr<exec::Array<double>> scattering;
    std::shared_ptr<exec::Array<double>> source;
  };

  /// What `save` keeps besides its StateCopy.
  struct Saved {
    TimeIntegrator integrator;
    Coverage coverage;
    ZoneMatter matter;
    GivenArrays given;
    std::vector<double> coordinates;
    std::vector<Vec3> nodes;
    double euler_step;
  };

  // Setting up, and stepping.
  Problem read(io::Section const& input, LocalMesh const* zones);
  void allocate();
  void build_stepper();
  void check_step(double length) const;
  StepRecord take_substep(std::function<void()> const& pause);
  void add_momentum(double step);
  void add_coverage(double step);

  // Moving the nodes.
  void place_nodes(std::vector<Vec3> nodes);
  void follow_nodes(bool keeps_state);
  void rebuild(bool keeps_state);

  // Copies of the state.
  StateCopy& make_copy(std::optional<StateCopy>& copy) const;
  void transfer(StateCopy& copy);

  // The fields.
  void check_sound() const;
  static void check_size(std::string const& name, std::size_t given, std::size_t wanted);
  Span<double> on_device(Field field);
  std::vector<double> on_host(Field field);
  Span<FluxMoments> moments();
  void set_state(Field field, Span<double> wanted);
  void change_flux(FluxChange const& change);
  void set_given(std::shared_ptr<exec::Array<double>>& array, Span<double> values);
  void give_arrays();
  void take_changes();

  parallel::World const& world_;
  SolverOptions options_;
  std::size_t free_host_bytes_;
  NodePlaces node_places_;
  LocalMesh local_mesh_;
  Problem problem_;
  Model model_;
  NodeExchange node_exchange_;
  MatterEditor matter_;
  GivenArrays given_;

  exec::Array<double> input_;    ///< room for any field that can be set
  exec::Array<double> output_;   ///< and for any that can be read
  exec::Array<double> changes_;  ///< room for the arrays of a FluxChange
  exec::Array<FluxMoments> moments_;
  exec::Array<ZoneMeans> start_means_;  ///< before the last step
  exec::Array<double> energy_given_;
  exec::Array<double> momentum_given_;
  exec::Array<double> forces_;       ///< at the end of the last substep
  exec::Array<double> start_state_;  ///< the temperatures and scalar flux before a substep

  exec::Profile profile_;
  MemoryLimits limits_;
  MemoryPlan plan_;
  std::optional<Stepper> stepper_;
  std::optional<TimeIntegrator> integrator_;
  std::optional<Coverage> coverage_;
  std::optional<StateCopy> copy_;
  std::optional<Saved> saved_;

  double euler_step_ = 0;  ///< the one to suggest
  std::uint64_t schedule_rebuilds_ = 0;
  bool has_moments_ = false;  ///< whether `moments_` are those of the present flux
  bool was_changed_ = false;  ///< by the host, since the last step
  bool is_sound_ = true;      ///< false if a call has failed halfway
};

}  // namespace fluence::radiation
