#include "transport/gdml/materials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "core/units.hpp"
#include "transport/gdml/properties.hpp"
#include "transport/material/nist.hpp"

namespace fluence::transport::gdml {
namespace {

/// Geant4 raises lower densities to this (g/cm^3), the mean density of the universe.
constexpr double least_density = 1e-25;

/// A density above this (g/cm^3) has had its unit applied twice, as in <D value="2.7*g/cm3"/>.
constexpr double greatest_density = 1e12;

/// Below this density (g/cm^3), it does not matter what a material is made of.
constexpr double vacuum_density = 1e-10;

/// Like the density, these bounds (g/mole and MeV) catch a unit that was applied twice.
constexpr double greatest_molar_mass = 1e6;
constexpr double least_excitation = 1 * units::ev;
constexpr double greatest_excitation = 100 * units::kev;

/// A mixture copies the elements of its components, and nature has about 300 stable isotopes.
constexpr std::size_t most_elements = 1000;

MatterState read_state(Node const& node) {
  std::string const state = lower_case(node.find("state").value_or("unknown"));
  if (state == "solid") return MatterState::solid;
  if (state == "liquid") return MatterState::liquid;
  if (state == "gas") return MatterState::gas;
  if (state != "unknown" && state != "undefined") {
    node.warn(
        fmt::format("its state '{}' is not known, so its density decides, as in Geant4", state),
        "use solid, liquid or gas");
  }
  return MatterState::unspecified;
}

std::vector<Node> components_of(Node const& node) {
  std::vector<Node> components = node.children();
  std::erase_if(components, [](Node const& child) {
    return child.tag() != "fraction" && child.tag() != "composite";
  });
  return components;
}

void require_content(Node const& node, double total) {
  if (total > 0 && std::isfinite(total)) return;
  node.refuse(fmt::format("its components sum to {}", total), "give them positive amounts");
}

auto properties_of(MaterialRecipe const& recipe) {
  return std::tie(recipe.state, recipe.density, recipe.temperature, recipe.pressure,
                  recipe.mean_excitation);
}

bool has_physics_data(double z) { return z >= 0.5 && z < max_atomic_number + 0.5; }

/// That of the natural element nearest to Z, or 0 if there is none.
double molar_mass_near(double z) {
  return has_physics_data(z) ? natural_molar_mass(static_cast<int>(std::lround(z))) : 0;
}

/// The name of the NIST material that differs from `name` at most in case, or else `name`.
std::string nist_spelling(std::string_view name) {
  static std::vector<std::string> const names = nist_material_names();
  auto const found =
      std::ranges::find_if(names, [&](std::string const& known) { return same_word(known, name); });
  return found == names.end() ? std::string(name) : *found;
}

}  // namespace

Words const& Materials::tags() {
  static Words const tags{"isotope", "element", "material"};
  return tags;
}

void Materials::read(Node const& node) {
  if (node.tag() == "isotope") {
    isotopes_.define(node, [&] { return read_atom(node); });
  } else if (node.tag() == "element") {
    elements_.define(node, [&] { return read_element(node); });
    if (std::optional const formula = node.find("formula")) {
      elements_by_formula_.emplace(*formula, elements_.size() - 1);
    }
  } else {
    own_materials_.define(node, [&] { return read_material(node); });
  }
}

std::uint32_t Materials::read_material(Node const& node) {
  Entry entry{node, {}, read_properties(node), std::nullopt};
  entry.shares = read_shares(node);  // this may add NIST materials
  if (reads_optics_) entry.optics = read_property_table(node, defines_);

  // Each module defines its materials again, and each material costs tables.
  if (std::optional const earlier = own_materials_.names().find(node, node.get("name"));
      earlier && !own_materials_.is_faulty(*earlier)) {
    std::uint32_t const number = own_materials_.at(*earlier);
    Entry const& other = entries_[number];
    if (other.shares == entry.shares &&
        properties_of(other.recipe) == properties_of(entry.recipe) &&
        have_same_values(other.optics, entry.optics)) {
      return number;
    }
  }
  entries_.push_back(std::move(entry));
  return static_cast<std::uint32_t>(entries_.size() - 1);
}

Materials::Atom Materials::read_atom(Node const& node) const {
  double const z = node.find("Z") ? defines_.number(node, "Z") : 0;  // ROOT leaves out a zero
  std::optional const atom = node.child({"atom"});
  double const molar_mass = atom ? defines_.quantity(*atom, Dimension::molar_mass) : 0;
  if (molar_mass != 0) return {z, molar_mass};
  if (node.tag() != "isotope") return {z, molar_mass_near(z)};
  // Beyond hydrogen, an isotope's mass is within 0.6% of its number of nucleons.
  return {z, defines_.number(node, "N") * (z == 1 ? 1.007 : 1)};
}

Materials::Atom Materials::read_element(Node const& node) const {
  node.expect_children({"atom", "fraction", "D", "Dref", "T", "Tref", "P", "Pref", "MEE", "MEEref",
                        "RL", "RLref", "AL", "ALref", "property"});
  std::vector<Node> const fractions = components_of(node);
  if (fractions.empty()) return read_atom(node);

  std::optional<double> z;
  double mass = 0;
  double atoms = 0;
  for (Node const& fraction : fractions) {
    std::optional const number = isotopes_.names().find_loosely(fraction, fraction.get("ref"));
    if (!number) isotopes_.names().refuse_undefined(fraction, fraction.get("ref"));
    Atom const& isotope = isotopes_.at(*number);
    if (z && isotope.z != *z) {
      fraction.refuse(
          fmt::format("this isotope has Z = {} and the first has Z = {}", isotope.z, *z),
          "mix different elements in a <material>");
    }
    z = isotope.z;
    double const abundance = read_amount(fraction);
    mass += abundance * isotope.molar_mass;
    atoms += abundance;
  }
  require_content(node, atoms);
  return {*z, mass / atoms};
}

MaterialRecipe Materials::read_properties(Node const& node) const {
  node.allow_attributes({"name", "formula", "state", "Z"});
  node.expect_children({"D", "Dref", "T", "Tref", "P", "Pref", "MEE", "MEEref", "atom", "fraction",
                        "composite", "RL", "RLref", "AL", "ALref", "NIL", "property"});
  // Exporters write 0, or -1 for an <MEE>, where there is no value.
  auto const positive = [&](Words const& tags, Dimension dimension) -> std::optional<double> {
    std::optional const child = node.child(tags);
    double const value = child ? defines_.quantity(*child, dimension) : 0;
    if (value < 0 && dimension != Dimension::energy) {
      child->refuse("its value is negative", "give a positive one");
    }
    return value > 0 ? std::optional(value) : std::nullopt;
  };

  MaterialRecipe recipe;
  recipe.name = plain_name(node.get("name"));
  recipe.state = read_state(node);
  if (!node.child({"D", "Dref"})) {
    node.warn("it has no density, so it is a vacuum, as in Geant4", "give it a <D>");
  }
  recipe.density = std::max(positive({"D", "Dref"}, Dimension::density).value_or(0), least_density);
  if (recipe.density > greatest_density) {
    node.required_child({"D", "Dref"})
        .refuse(fmt::format("the density is {:.3g} g/cm3", recipe.density),
                "give its unit once, in the 'unit' attribute");
  }
  recipe.temperature = positive({"T", "Tref"}, Dimension::temperature).value_or(recipe.temperature);
  recipe.pressure = positive({"P", "Pref"}, Dimension::pressure).value_or(recipe.pressure);
  recipe.mean_excitation = positive({"MEE", "MEEref"}, Dimension::energy);
  return recipe;
}

std::vector<Materials::Share> Materials::read_shares(Node const& node) {
  std::vector<Node> const components = components_of(node);
  if (components.empty()) {
    if (!node.find("Z")) node.refuse("it has no content", "give it a Z, or <fraction>s");
    // Geant4 takes the natural element nearest to Z, whatever <atom> says.
    double const z = std::round(defines_.number(node, "Z"));
    return {{{z, molar_mass_near(z)}, 1}};
  }

  std::vector<Share> shares;
  std::map<Atom, std::size_t> places;
  double total = 0;
  bool has_fraction_over_1 = false;
  for (Node const& component : components) {
    if (component.tag() != components.front().tag()) {
      component.refuse("a material cannot mix <fraction> and <composite>", "use one kind");
    }
    has_fraction_over_1 |= component.tag() == "fraction" && read_amount(component) > 1.01;
    for (Share const& share : read_component(component)) {
      if (share.mass == 0) continue;
      auto const [place, is_new] = places.emplace(share.atom, shares.size());
      if (is_new) shares.push_back({share.atom, 0});
      shares[place->second].mass += share.mass;
      total += share.mass;
    }
    if (shares.size() > most_elements) {
      node.refuse(fmt::format("it has over {} elements", most_elements), "merge like ones");
    }
  }
  require_content(node, total);
  // ROOT takes any weights, but those that are not percentages may well be counts of atoms.
  if (has_fraction_over_1 && std::fabs(total - 100) > 1) {
    node.refuse(fmt::format("its fractions sum to {:g}", total),
                "give mass fractions from 0 to 1, or count atoms with <composite>");
  }
  if (components.front().tag() == "fraction" && std::fabs(total - 1) > 0.01) {
    node.warn(fmt::format("its fractions sum to {:g}, and are scaled to 1", total), "check them");
  }
  for (Share& share : shares) share.mass /= total;
  return shares;
}

std::vector<Materials::Share> Materials::read_component(Node const& node) {
  std::string_view const name = node.get("ref");
  double const amount = read_amount(node);
  std::optional const element = find_element(node, name);
  if (node.tag() == "composite") {
    if (element) return {{*element, amount * element->molar_mass}};
    // In ROOT, a material of one element serves as that element.
    std::optional const material = find_material(node);
    if (!material || entries_[*material].shares.size() != 1) {
      elements_.names().refuse_undefined(node, name);
    }
    Atom const atom = entries_[*material].shares.front().atom;
    return {{atom, amount * atom.molar_mass}};
  }

  // An element hides a material of the same name, as in Geant4, unless an address tells them apart.
  bool const addresses_material = name != plain_name(name) &&
                                  own_materials_.names().find(node, name) &&
                                  !elements_.names().find(node, name);
  if (element && !addresses_material) return {{*element, amount}};

  std::optional const material = find_material(node);
  if (!material) {
    std::vector<std::string> known = elements_.names().list();
    std::ranges::move(own_materials_.names().list(), std::back_inserter(known));
    std::ranges::move(nist_material_names(), std::back_inserter(known));
    Names("element or material").refuse_undefined(node, name, std::move(known));
  }
  std::vector<Share> shares = entries_[*material].shares;
  for (Share& share : shares) share.mass *= amount;
  return shares;
}

double Materials::read_amount(Node const& component) const {
  double const amount = defines_.number(component, "n");
  if (amount < 0) component.refuse("n is negative", "give a positive amount");
  return amount;
}

std::optional<Materials::Atom> Materials::find_element(Node const& user,
                                                       std::string_view name) const {
  if (std::optional const own = elements_.names().find_loosely(user, name))
    return elements_.at(*own);
  std::string_view const symbol = plain_name(name);
  if (elements_by_formula_.contains(symbol)) return elements_.at(elements_by_formula_.at(symbol));
  std::optional const z = atomic_number(symbol);
  if (!z) return std::nullopt;
  return Atom{static_cast<double>(*z), natural_molar_mass(*z)};
}

std::optional<std::uint32_t> Materials::find_material(Node const& reference) {
  std::string_view const name = reference.get("ref");
  std::optional own = own_materials_.names().find_loosely(reference, name);
  if (own) return own_materials_.at(*own);
  std::string const nist_name = nist_spelling(plain_name(name));
  own = own_materials_.names().find_loosely(reference, nist_name);
  return own ? own_materials_.at(*own) : find_nist(reference, nist_name);
}

std::optional<std::uint32_t> Materials::find_nist(Node const& user, std::string const& name) {
  if (!nist_materials_.contains(name)) {
    Entry entry{user, {}, {}, nist_material(name)};
    if (!entry.nist) return std::nullopt;
    for (auto const& [z, molar_mass, mass_fraction] : entry.nist->constituents) {
      entry.shares.push_back({{static_cast<double>(z), molar_mass}, mass_fraction});
    }
    nist_materials_.emplace(name, entries_.size());
    entries_.push_back(std::move(entry));
  }
  return nist_materials_.at(name);
}

std::uint32_t Materials::resolve(Node const& reference) {
  std::optional const number = find_material(reference);
  if (!number) {
    own_materials_.names().refuse_undefined(reference, reference.get("ref"), nist_material_names());
  }
  return *number;
}

Materials::Atom Materials::usable_atom(Atom atom, Entry const& entry) {
  bool const has_mass = std::max(atom.molar_mass, 1.0) >= atom.z &&
                        atom.molar_mass > 1 / greatest_molar_mass &&
                        atom.molar_mass < greatest_molar_mass;
  if (!(has_physics_data(atom.z) && has_mass) && entry.recipe.density < vacuum_density) {
    return {1, natural_molar_mass(1)};  // ROOT's vacuum has a Z or a mass of about 0
  }
  if (!has_physics_data(atom.z)) {
    entry.source.refuse(fmt::format("it has an element with Z = {}", atom.z),
                        fmt::format("use a Z from 1 to {}", max_atomic_number));
  }
  if (!has_mass) {
    entry.source.refuse(fmt::format("its element with Z = {} has a molar mass of {:g} g/mole",
                                    atom.z, atom.molar_mass),
                        "give that element an <atom> of at least Z g/mole, with its unit once");
  }
  double const z = std::round(atom.z);
  if (std::fabs(z - atom.z) < 1e-6) return {z, atom.molar_mass};
  entry.source.warn(fmt::format("its element with Z = {} is taken as Z = {}, with the same number "
                                "of electrons in a gram",
                                atom.z, z),
                    "give the elements of the mixture");
  return {z, atom.molar_mass * z / atom.z};
}

Material Materials::build(std::uint32_t number) const {
  Entry const& entry = entries_[number];
  if (entry.nist) return *entry.nist;

  MaterialRecipe recipe = entry.recipe;
  for (Share const& share : entry.shares) {
    auto const [z, molar_mass] = usable_atom(share.atom, entry);
    recipe.constituents.push_back({static_cast<int>(z), molar_mass, share.mass});
  }
  if (double const energy = recipe.mean_excitation.value_or(least_excitation);
      energy < least_excitation || energy > greatest_excitation) {
    entry.source.refuse(fmt::format("its mean excitation energy is {:g} eV", energy / units::ev),
                        "give an <MEE> from 1 eV to 100 keV, with its unit once");
  }
  Material material = make_material(recipe);
  material.address = entry.source.get("name").substr(recipe.name.size());
  material.properties = entry.optics;
  if (!std::isfinite(material.density_effect.c + material.density_effect.a)) {
    entry.source.refuse("its temperature or pressure is out of range", "check their units");
  }
  return material;
}

}  // namespace fluence::transport::gdml
