// How a CoupledSolver's fields are read and set.
#include <fmt/format.h>

#include "radiation/coupling/coupled_solver.hpp"
#include "radiation/coupling/zone_kernels.hpp"
#include "radiation/mesh/corners.hpp"
#include "radiation/model/shared_fault.hpp"
#include "radiation/problem/properties.hpp"

namespace fluence::radiation {
namespace {

constexpr std::size_t by_group = 0;
constexpr double read_only = 0;

struct FieldFacts {
  char const* name;
  std::size_t width;
  double highest;  ///< that it may be set to
};

FieldFacts const& facts_of(Field field) {
  static constexpr std::array<FieldFacts, 15> facts{{{"temperature", 1, highest_temperature},
                                                     {"density", 1, 1e100},
                                                     {"heat_capacity", 1, 1e100},
                                                     {"absorption", by_group, 1e100},
                                                     {"scattering", by_group, 1e100},
                                                     {"source", by_group, highest_source},
                                                     {"radiation_energy", 1, 1e100},
                                                     {"spectrum", by_group, 1e100},
                                                     {"material_energy", 1, read_only},
                                                     {"energy_given", 1, read_only},
                                                     {"momentum_given", 3, read_only},
                                                     {"flux", 3, read_only},
                                                     {"pressure", 9, read_only},
                                                     {"volume", 1, read_only},
                                                     {"centre", 3, read_only}}};
  return facts.at(static_cast<std::size_t>(field));
}

}  // namespace

std::size_t CoupledSolver::width(Field field) const {
  return facts_of(field).width == by_group ? problem_.groups() : facts_of(field).width;
}

std::vector<std::uint64_t> CoupledSolver::zone_numbers() const {
  std::vector<std::uint32_t> const numbers = model_.domain.own(problem_.share.zone_numbers);
  return {numbers.begin(), numbers.end()};
}

void CoupledSolver::check_sound() const {
  if (is_sound_) return;
  throw parallel::SharedFailure(
      "an earlier call failed halfway, and left the solver with no state; undo it, or make "
      "another");
}

void CoupledSolver::check_size(std::string const& name, std::size_t given, std::size_t wanted) {
  if (given == wanted) return;
  throw InputError({name}, fmt::format("the array has {} numbers", given),
                   fmt::format("give one of {}", wanted));
}

void CoupledSolver::get(Field field, std::span<double> values) {
  check_sound();
  check_size(facts_of(field).name, values.size(), zone_count() * width(field));
  std::vector<double> const found = on_host(field);
  exec::copy_bytes(values.data(), found.empty() ? on_device(field).data : found.data(),
                   values.size_bytes());
}

/// Nothing, unless the host is where the field is known.
std::vector<double> CoupledSolver::on_host(Field field) {
  Domain const& domain = model_.domain;
  std::vector<double> values;
  if (field == Field::volume) return domain.zone_volumes();
  if (field == Field::absorption || field == Field::scattering) {
    for (Opacity const opacity : stepper_->present_opacities()) {
      values.push_back(field == Field::absorption ? opacity.absorption : opacity.scattering);
    }
  }
  if (field != Field::density && field != Field::heat_capacity && field != Field::centre) {
    return values;
  }
  HeatView const heat = problem_.heat.view(InPlace{});
  for (std::size_t i = 0; i < domain.zone_count(); ++i) {
    std::uint32_t const z = domain.mesh_zones[i];
    if (field == Field::density) {
      values.push_back(problem_.state_of(z).density);
    } else if (field == Field::heat_capacity) {
      values.push_back(heat(problem_.heat_law_of(z), stepper_->zones()[i].temperature).capacity);
    } else {
      Vec3 const centre = geometry_of(problem_.mesh, problem_.mesh.zones[z]).centre;
      values.insert(values.end(), {centre.x, centre.y, centre.z});
    }
  }
  return values;
}

/// For any of the rest. The array may be overwritten by the next call.
Span<double> CoupledSolver::on_device(Field field) {
  Span<double> const values = output_.span().subspan(0, zone_count() * width(field));
  switch (field) {
    case Field::temperature:
      pick_means(stepper_->device_zones(), ZoneMean::temperature, values);
      return values;
    case Field::material_energy:
      pick_means(stepper_->device_zones(), ZoneMean::material_energy, values);
      return values;
    case Field::radiation_energy:
      pick_means(stepper_->device_zones(), ZoneMean::radiation_energy, values);
      return values;
    case Field::flux:
      find_fluxes(stepper_->state(), moments(), values);
      return values;
    case Field::pressure:
      find_pressures(stepper_->state(), moments(), values);
      return values;
    case Field::spectrum:
      return stepper_->device_spectra();
    case Field::energy_given:
      return energy_given_.span();
    case Field::momentum_given:
      if (options_.sums_momentum) return momentum_given_.span();
      throw InputError({"momentum_given"}, "the steps have not summed it",
                       "make the solver with the option sums_momentum");
    default:
      if (field == Field::source && given_.source) return given_.source->span();
      exec::clear(values);
      return values;
  }
}

Span<FluxMoments> CoupledSolver::moments() {
  if (has_moments_) return moments_.span();
  if (stepper_->has_stored_flux()) {
    stepper_->sum_moments(moments_.span());
    unfold_moments(dimensions_of(problem_.mesh.geometry), moments_.span());
  } else {
    set_isotropic_moments(stepper_->state(), stepper_->device_zones(), moments_.span());
  }
  has_moments_ = true;
  return moments_.span();
}

void CoupledSolver::set(Field field, std::span<double const> values) {
  check_sound();
  FieldFacts const& facts = facts_of(field);
  if (facts.highest == read_only)
    throw InputError({facts.name}, "it cannot be set", "only read it");
  Span<double> const wanted = input_.span().subspan(0, zone_count() * width(field));
  ZoneMatter matter;
  check_together(world_, [&] {
    check_size(named_on_rank(facts.name, world_), values.size(), wanted.size);
    exec::copy_bytes(wanted.data, values.data(), values.size_bytes());
    if (auto const bad = first_out_of_range(stepper_->state(), wanted, facts.highest)) {
      throw InputError({named_on_rank(facts.name, world_)},
                       fmt::format("zone {} has {:g}", *bad / width(field),
                                   exec::download(wanted.subspan(*bad, 1))[0]),
                       fmt::format("keep it from 0 to {:g}", facts.highest));
    }
    if (field == Field::density) matter = matter_.with_densities(exec::download(wanted));
    if (field == Field::heat_capacity) matter = matter_.with_capacities(exec::download(wanted));
  });

  if (field == Field::absorption) return set_given(given_.absorption, wanted);
  if (field == Field::scattering) return set_given(given_.scattering, wanted);
  if (field == Field::source) return set_given(given_.source, wanted);
  if (field != Field::density && field != Field::heat_capacity) return set_state(field, wanted);
  matter_.set(std::move(matter));
  stepper_->follow_matter();
  take_changes();
}

/// For the temperatures or the radiation.
void CoupledSolver::set_state(Field field, Span<double> wanted) {
  StateView const& state = stepper_->state();
  Span<double> const present = on_device(field);
  if (world_.all(!differ(state, present, wanted))) return;
  if (field == Field::temperature) {
    move_temperatures(state, present, wanted);
  } else {
    std::uint32_t const size = state.opacity.size;
    FluxChange const change{.factors = changes_.span().subspan(0, size),
                            .additions = changes_.span().subspan(size, size)};
    field == Field::spectrum ? plan_spectra(present, wanted, change)
                             : plan_energies(state, present, wanted, change);
    change_flux(change);
  }
  stepper_->forget_trend();
  take_changes();
}

void CoupledSolver::change_flux(FluxChange const& change) {
  is_sound_ = false;
  stepper_->change_flux(change);
  is_sound_ = true;
  has_moments_ = false;
}

void CoupledSolver::set_given(std::shared_ptr<exec::Array<double>>& array, Span<double> values) {
  std::shared_ptr<exec::Array<double>> room = array.use_count() == 1 ? array : nullptr;
  check_together(world_, [&] {
    if (!room) room = std::make_shared<exec::Array<double>>(values.size);
  });
  exec::copy_bytes(room->data(), values.data, values.size * sizeof(double));
  array = std::move(room);
  give_arrays();
  was_changed_ = true;
}

void CoupledSolver::give_arrays() {
  auto const span_or_none = [](auto const& array) {
    return array ? array->span() : Span<double>{};
  };
  stepper_->give({span_or_none(given_.absorption), span_or_none(given_.scattering),
                  span_or_none(given_.source)});
}

void CoupledSolver::take_changes() {
  std::vector<ZoneMeans> const before = stepper_->survey();
  if (integrator_->estimator) integrator_->estimator->follow_changes(before);
  was_changed_ = true;
}

}  // namespace fluence::radiation
