#include "radiation/problem/material_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/units.hpp"
#include "radiation/mesh/corners.hpp"

namespace fluence::radiation {
namespace {

struct StateField {
  MaterialKey::Index key;
  double MatterState::*member;
};

constexpr std::array state_fields{
    StateField{MaterialKey::temperature, &MatterState::temperature},
    StateField{MaterialKey::temperature_of_radiation, &MatterState::radiation_temperature},
    StateField{MaterialKey::density, &MatterState::density},
    StateField{MaterialKey::electron_density, &MatterState::electron_density}};

bool has_compton(Recipe const& recipe) {
  return recipe[MaterialKey::compton] != nullptr && recipe[MaterialKey::compton]->compton;
}

/// Null if no entry gives it, or if it is not used.
ZoneField const* field_of(Recipe const& recipe, MaterialKey::Index key) {
  if (key == MaterialKey::electron_density && !has_compton(recipe)) return nullptr;
  if (key == MaterialKey::temperature_of_radiation && recipe[key] == nullptr) {
    key = MaterialKey::temperature;
  }
  return recipe[key] != nullptr ? &recipe[key]->fields.at(key) : nullptr;
}

HeatCapacity const* heat_capacity_of(Recipe const& recipe) {
  MaterialEntry const* const entry = recipe[MaterialKey::heat_capacity];
  return entry != nullptr ? &*entry->heat_capacity : nullptr;
}

class MaterialBuilder {
 public:
  MaterialBuilder(std::vector<Recipe> const& recipes, parallel::World const& world,
                  Problem& problem)
      : recipes_(recipes),
        world_(world),
        problem_(problem),
        zero_(
            std::make_shared<OpacityLaw const>(recipes[0].top->input, "", OpacityTable{{0}, {0}})),
        heat_(problem.heat) {}

  void build() {
    problem_.materials.resize(recipes_.size());
    set_states();
    for (std::size_t m = 0; m < recipes_.size(); ++m) {
      Material& material = problem_.materials[m];
      if (recipes_[m][MaterialKey::name]) material.name = recipes_[m][MaterialKey::name]->name;
      set_opacities(recipes_[m], material);
      if (problem_.time) require_state(recipes_[m], material);
      set_source(recipes_[m], material);
      set_heat(recipes_[m], material);
    }
    set_zone_heat();
  }

 private:
  void set_states() {
    // Materials may share a field, which is then read once.
    std::vector<std::pair<ZoneField const*, StateField>> varying;
    for (std::size_t m = 0; m < recipes_.size(); ++m) {
      for (StateField const& state : state_fields) {
        ZoneField const* const field = field_of(recipes_[m], state.key);
        if (field == nullptr) continue;
        problem_.materials[m].*state.member = field->constant().value_or(0);
        auto const is_same = [&](auto const& other) {
          return other.first == field && other.second.key == state.key;
        };
        if (!field->constant() && std::ranges::none_of(varying, is_same)) {
          varying.emplace_back(field, state);
        }
      }
      problem_.materials[m].lowest = problem_.materials[m];
      problem_.has_densities = problem_.has_densities || recipes_[m][MaterialKey::density];
    }
    problem_.varies_by_zone = !varying.empty();
    if (varying.empty()) return;
    for (std::uint32_t const m : problem_.zone_material) {
      problem_.zone_states.push_back(problem_.materials[m]);
    }
    for (auto const& [field, state] : varying) fill_zones(*field, state);
    for (StateField const& state : state_fields) find_extremes(state.member);
  }

  void fill_zones(ZoneField const& field, StateField const& state) {
    std::vector<std::uint32_t> zones;
    for (std::uint32_t z = 0; z < problem_.zone_material.size(); ++z) {
      if (field_of(recipes_[problem_.zone_material[z]], state.key) == &field) zones.push_back(z);
    }
    std::vector<double> const values = field.values_in(zones, problem_, world_);
    for (std::size_t i = 0; i < zones.size(); ++i) {
      problem_.zone_states[zones[i]].*state.member = values[i];
    }
  }

  /// A zone of no density is a void, so that does not count as the lowest.
  void find_extremes(double MatterState::*member) {
    std::vector<double> extremes(2 * recipes_.size(), -infinity);
    for (std::size_t z = 0; z < problem_.zone_states.size(); ++z) {
      double const value = problem_.zone_states[z].*member;
      double* const own = &extremes[std::size_t{2} * problem_.zone_material[z]];
      own[0] = max(own[0], value);
      if (value > 0 || member != &MatterState::density) own[1] = max(own[1], -value);
    }
    world_.largest(extremes);
    for (std::size_t m = 0; m < recipes_.size(); ++m) {
      problem_.materials[m].*member = extremes[2 * m];
      problem_.materials[m].lowest.*member = min(-extremes[2 * m + 1], extremes[2 * m]);
    }
  }

  /// The g/cm^2 along a mean chord, 4 mass / surface, of all the zones that absorb by a file.
  /// Mirrors are no part of the surface.
  double column_of(std::filesystem::path const& file) const {
    std::vector<bool> is_inside;
    for (Recipe const& recipe : recipes_) {
      MaterialEntry const* const entry = recipe[MaterialKey::absorption];
      is_inside.push_back(entry && entry->opacity_file && entry->opacity_file->path() == file);
    }
    std::array<double, 2> sums{};
    auto& [mass, surface] = sums;
    for (std::size_t z = 0; z < problem_.mesh.zones.size(); ++z) {
      if (!problem_.share.owns(z) || !is_inside[problem_.zone_material[z]]) continue;
      Zone const& zone = problem_.mesh.zones[z];
      ZoneGeometry const geometry = geometry_of(problem_.mesh, zone);
      mass += geometry.volume * problem_.state_of(z).density;
      for (int c = 0; c < corner_count(zone.shape); ++c) {
        for (int k = 0; k < geometry.corners[c].degree; ++k) {
          CornerGeometry::Side const& side = geometry.corners[c].sides[k];
          std::uint32_t const other = zone.neighbours[side.face];
          bool const is_surface = other == no_zone ? !problem_.reflects(z, side.face)
                                                   : !is_inside[problem_.zone_material[other]];
          if (is_surface) surface += norm(side.outer);
        }
      }
    }
    world_.sum(sums);
    if (surface > 0) return 4 * mass / surface;
    // Nothing flows through endless matter that is the same everywhere.
    return recipes_.size() == 1 && !problem_.varies_by_zone ? 0 : infinity;
  }

  std::shared_ptr<OpacityLaw const> law_of(Recipe const& recipe, MaterialKey::Index key) {
    MaterialEntry const* const entry = recipe[key];
    if (entry == nullptr) return zero_;
    bool const is_absorption = key == MaterialKey::absorption;
    if (!entry->opacity_file) return is_absorption ? entry->absorption : entry->scattering;
    OpacityFile const& file = *entry->opacity_file;
    std::shared_ptr<OpacityLaw const>& law = laws_of_files_[{entry, key}];
    if (!law) {
      law = std::make_shared<OpacityLaw const>(
          is_absorption ? file.absorption(column_of(file.path()), problem_)
                        : file.scattering(problem_));
    }
    return law;
  }

  /// For a `key` that depends on the density, perhaps by a table with these `densities`.
  static void require_density(Recipe const& recipe, Material const& material,
                              io::Section const& input, std::string const& key,
                              std::vector<double> const& densities) {
    if (recipe[MaterialKey::density] == nullptr) {
      input.refuse(key, "depends on the density, and there is none",
                   "give one, as in density = \"2.7 g/cm^3\"");
    }
    check_density(material.lowest.density, densities, input, key);
    check_density(material.density, densities, input, key);
  }

  void set_opacities(Recipe const& recipe, Material& material) {
    material.absorption = law_of(recipe, MaterialKey::absorption);
    material.scattering = law_of(recipe, MaterialKey::scattering);
    material.absorption_is_total =
        recipe[MaterialKey::absorption] && recipe[MaterialKey::absorption]->opacity_file;
    if (has_compton(recipe) && recipe[MaterialKey::electron_density] == nullptr) {
      recipe[MaterialKey::compton]->input.refuse(
          "electron_density", "", "give the free electrons in a cm^3, for Compton scattering");
    }
    for (OpacityLaw const* const law : {material.absorption.get(), material.scattering.get()}) {
      if (law->uses_density()) {
        require_density(recipe, material, law->input(), law->key(), law->densities());
      }
      // A formula that fails at the start is refused now, so that `fluence check` finds it.
      std::vector<double> opacities(problem_.groups());
      law->fill(material.temperature, material.density, opacities);
    }
    if (material.absorption_is_total) {
      recipe[MaterialKey::absorption]->opacity_file->warn_of_substitutions(material.lowest.density,
                                                                           material.density);
    }
  }

  /// Refuses a material that lacks what a time-dependent problem needs.
  static void require_state(Recipe const& recipe, Material const& material) {
    if (recipe[MaterialKey::temperature] == nullptr) {
      recipe.top->input.refuse("temperature", "",
                               "give the temperature at the start, as in \"0.01 keV\"");
    }
    if (recipe[MaterialKey::heat_capacity] != nullptr) return;
    if (has_compton(recipe)) {
      recipe[MaterialKey::compton]->input.refuse(
          "heat_capacity", "",
          "give one in GJ/cm^3/keV, since Compton scattering exchanges energy");
    }
    if (!material.absorption->is_zero()) {
      material.absorption->input().refuse("heat_capacity", "",
                                          "give one in GJ/cm^3/keV, since this material absorbs");
    }
  }

  static void set_source(Recipe const& recipe, Material& material) {
    MaterialEntry const* const window = recipe[MaterialKey::source_window];
    if (MaterialEntry const* const entry = recipe[MaterialKey::source]) {
      material.source = (*entry->source)(window ? *window->source_window : Interval{0, infinity});
      return;
    }
    material.source = [](double, double, std::span<double> rates) { std::ranges::fill(rates, 0); };
  }

  void set_heat(Recipe const& recipe, Material& material) {
    HeatCapacity const* const capacity = heat_capacity_of(recipe);
    if (capacity && (capacity->is_per_mass || capacity->uses_density)) {
      require_density(recipe, material, capacity->input, capacity->key, capacity->densities);
      std::shared_ptr<HeatCapacity const>& kept = capacities_[capacity];
      if (!kept) kept = std::make_shared<HeatCapacity const>(*capacity);
      material.heat_capacity = kept;
    }
    material.heat = heat_.exact(capacity, material.density);
    material.heat_capacity_at =
        capacity ? capacity->input.where(capacity->key) : recipe.top->input.where("heat_capacity");
    if (capacity == nullptr) return;
    if (HeatCurve const curve = capacity->at_density(material.density); curve.is_table) {
      std::vector<double> values;
      std::ranges::transform(curve.kinks, std::back_inserter(values), curve.at);
      material.heat_table =
          std::make_shared<Table const>(curve.kinks, values, Table::Scale::log_log);
    }
    double const hottest = problem_.heat.hottest(material.heat);
    if (!problem_.time || material.temperature <= hottest) return;
    capacity->input.refuse(
        capacity->key, fmt::format("is negative or not a number above {:g} keV", hottest),
        fmt::format("make it valid from 0 to beyond the starting {:g} keV", material.temperature));
  }

  void set_zone_heat() {
    for (std::size_t z = 0; z < problem_.zone_states.size(); ++z) {
      std::uint32_t const m = problem_.zone_material[z];
      Material const& material = problem_.materials[m];
      problem_.zone_heat.push_back(heat_.interpolated(heat_capacity_of(recipes_[m]),
                                                      problem_.zone_states[z].density,
                                                      material.lowest.density, material.density));
    }
  }

  std::vector<Recipe> const& recipes_;
  parallel::World const& world_;
  Problem& problem_;
  std::shared_ptr<OpacityLaw const> zero_;  ///< stands for an opacity that no entry gives
  HeatLawBuilder heat_;
  std::map<HeatCapacity const*, std::shared_ptr<HeatCapacity const>> capacities_;
  std::map<std::pair<MaterialEntry const*, MaterialKey::Index>, std::shared_ptr<OpacityLaw const>>
      laws_of_files_;
};

}  // namespace

void check_density(double density, std::vector<double> const& densities, io::Section const& input,
                   std::string const& key) {
  constexpr double rounding = 1.001;  // of a table's digits, and of atomic weights
  if (densities.empty() || density == 0) return;
  if (density * rounding >= densities.front() && density <= densities.back() * rounding) return;
  input.refuse(key,
               fmt::format("covers only densities from {:.4g} to {:.4g} g/cm^3, and a zone has "
                           "{:.4g} g/cm^3",
                           densities.front(), densities.back(), density),
               "give a table that covers it");
}

void build_materials(std::vector<Recipe> const& recipes, parallel::World const& world,
                     Problem& problem) {
  MaterialBuilder(recipes, world, problem).build();
}

}  // namespace fluence::radiation
