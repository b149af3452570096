#include "transport/gdml/defines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/text.hpp"

namespace fluence::transport::gdml {
namespace {

bool is_reference(Node const& node) { return node.tag().ends_with("ref"); }

double unit_size(Node const& node, char const* attribute, Dimension dimension) {
  std::string_view const name = node.find(attribute).value_or(default_unit(dimension));
  std::optional const unit = find_unit(name);
  if (!unit || unit->dimension != dimension) {
    node.refuse(fmt::format("{}=\"{}\" is not a unit of {}", attribute, name, name_of(dimension)),
                suggest(name, unit_names(dimension),
                        fmt::format("use one such as '{}'", default_unit(dimension))));
  }
  return unit->size;
}

/// Within a placement or a Boolean, Geant4 takes a unit of angle for one of length, and the
/// reverse.
double vector_unit_size(Node const& node, Dimension dimension) {
  Dimension const other = dimension == Dimension::length ? Dimension::angle : Dimension::length;
  std::optional const unit = find_unit(node.find("unit").value_or(""));
  if (!unit || unit->dimension != other || node.xml().parent->tag == "define") {
    return unit_size(node, "unit", dimension);
  }
  node.warn(fmt::format("its unit is one of {}, and counts as {:g} {}, as in Geant4",
                        name_of(other), unit->size, default_unit(dimension)),
            fmt::format("use a unit of {}", name_of(dimension)));
  return unit->size;
}

double times_unit(Node const& node, double value, double unit) {
  if (!std::isfinite(value * unit)) {
    node.refuse(fmt::format("{} times its unit is not finite", value), "use a smaller value");
  }
  return value * unit;
}

std::int32_t whole(Node const& node, std::string_view what, double value) {
  double const nearest = std::round(value);
  if (std::fabs(value - nearest) > 1e-6 || std::fabs(nearest) > INT32_MAX) {
    node.refuse(fmt::format("{} is {:g}", what, value),
                fmt::format("give a whole number, of at most {}", INT32_MAX));
  }
  return static_cast<std::int32_t>(nearest);
}

/// Text such as "2.5 mm", "2.5mm" or "2.5*mm".
std::optional<std::pair<double, Unit>> number_with_unit(std::string_view text) {
  for (std::size_t split = text.size(); split-- > 1;) {
    std::string_view name = trim(text.substr(split));
    if (name.starts_with('*')) name = trim(name.substr(1));
    std::optional const unit = find_unit(name);
    std::optional const value = unit ? parse_number(trim(text.substr(0, split))) : std::nullopt;
    if (value) return std::pair(*value, *unit);
  }
  return {};
}

/// The size of a <quantity>'s unit may be a compound, such as MeV/cm.
template <class Evaluate>
Unit unit_of_quantity(Node const& node, Evaluate evaluate) {
  std::string_view const name = node.find("unit").value_or("1");
  std::optional const unit = find_unit(name);
  return unit ? *unit : Unit{evaluate(name), std::nullopt};
}

}  // namespace

Words const& Defines::tags() {
  static Words const tags{"constant", "variable", "quantity", "expression",
                          "position", "rotation", "scale",    "matrix"};
  return tags;
}

void Defines::read(Node const& node) {
  if (node.tag() == "position") {
    positions_.define(node, [&] { return position(node); });
  } else if (node.tag() == "rotation") {
    rotations_.define(node, [&] { return rotation(node); });
  } else if (node.tag() == "scale") {
    scales_.define(node, [&] { return scale(node); });
  } else if (node.tag() == "matrix") {
    matrices_.read(node, [&](std::string_view text) { return evaluate(node, text); });
  } else {
    scalars_.define(node, [&] {
      auto const change =
          std::ranges::find(changes_, node.find("name").value_or(""), &ConstantChange::name);
      Scalar scalar = change == changes_.end() ? read_scalar(node) : read_changed(node, *change);
      std::optional const built_in = find_built_in(node.find("name").value_or(""));
      if (!built_in) return scalar;
      // As in ROOT, a file's own rounded pi leaves the exact one in place.
      if (std::fabs(scalar.value / *built_in - 1) < 1e-5) scalar.value = *built_in;
      if (scalar.value != *built_in) {
        node.warn("it replaces a built-in unit or constant in expressions", "choose another name");
      }
      return scalar;
    });
  }
}

Defines::Scalar Defines::read_scalar(Node const& node) const {
  if (node.tag() == "expression") return {evaluate(node, node.text())};
  if (node.tag() != "quantity") {
    node.allow_attributes({"name", "value"});
    return {number(node, "value")};
  }

  node.allow_attributes({"name", "type", "value", "unit"});
  Unit const unit = unit_of_quantity(node, [&](auto text) { return evaluate(node, text); });
  return {times_unit(node, number(node, "value"), unit.size), unit.dimension};
}

Defines::Scalar Defines::read_changed(Node const& node, ConstantChange const& change) const {
  auto const refuse = [&](std::string_view cause, std::string_view remedy) {
    throw InputError(
        change.where,
        fmt::format("geometry.constants.{} = \"{}\" {}", change.name, change.value, cause), remedy);
  };
  Unit own;
  if (node.tag() == "quantity") {
    own = unit_of_quantity(node, [&](auto text) { return evaluate(node, text); });
  }
  if (std::optional const measured = number_with_unit(change.value)) {
    auto const [value, unit] = *measured;
    if (own.dimension && unit.dimension != own.dimension) {
      refuse(fmt::format("does not have a unit of {}", name_of(*own.dimension)),
             fmt::format("use one such as '{}'", default_unit(*own.dimension)));
    }
    // A bare number takes the unit of each element that uses it, which need not be CLHEP's.
    if (!node.find("unit") && parse_number(trim(node.find("value").value_or(node.text())))) {
      refuse(fmt::format("has a unit, where {} has a bare number", describe(node.where())),
             "give a bare number too, in the unit of the elements that use it");
    }
    return {times_unit(node, value, unit.size), own.dimension};
  }
  double value = 0;
  try {
    value = evaluator_.evaluate(change.value, [&](auto name) { return value_of(node, name); });
  } catch (std::exception const& fault) {
    refuse(fmt::format("cannot be evaluated ({})", fault.what()),
           "write a number, perhaps with a unit, or an expression");
  }
  return {times_unit(node, value, own.size), own.dimension};
}

void Defines::check_changes() const {
  Names const& names = scalars_.names();
  for (ConstantChange const& change : changes_) {
    std::optional const found = names.find_in_any_file(change.name);
    if (!found) {
      throw InputError(change.where, fmt::format("the GDML defines no constant '{}'", change.name),
                       suggest(change.name, names.list(),
                               "name a <constant>, <quantity>, <variable> or <expression>"));
    }
    scalars_.at(*found);
  }
}

double Defines::value_of(Node const& user, std::string_view name) const {
  for (Pass const* pass = user.pass().get(); pass != nullptr; pass = pass->outer.get()) {
    if (pass->variable == name) return pass->value;
  }
  Names const& names = scalars_.names();
  if (std::optional const own = names.find(user, name)) return scalars_.at(*own).value;
  if (std::optional const built_in = find_built_in(name)) return *built_in;
  if (std::optional const element = matrices_.find_element(user, name)) return *element;
  // In ROOT, a module sees the constants of the files that were read before it.
  if (std::optional const other = names.find_in_any_file(name)) return scalars_.at(*other).value;
  if (std::optional const further = find_further_constant(name)) return *further;
  names.refuse_undefined(user, name, built_in_names());
}

std::string Defines::suffixes(Node const& node, std::string_view indices) const {
  std::string result;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i <= indices.size(); ++i) {
    char const c = i < indices.size() ? indices[i] : ',';
    if (c == '(') ++depth;
    if (c == ')') --depth;
    if (i < indices.size() && (c != ',' || depth > 0)) continue;
    double const index = evaluate(node, indices.substr(start, i - start));
    result += fmt::format("_{}", whole(node, "an index", index) - 1);
    start = i + 1;
  }
  return result;
}

std::string Defines::subscripted(Node const& node, std::string_view text) const {
  auto const refuse = [&] {
    node.refuse(fmt::format("the brackets in \"{:.100}\" do not match", text),
                "pair each [ with a ]");
  };
  std::string result;
  std::vector<std::size_t> open;
  for (char const c : text) {
    if (c == '[') {
      open.push_back(result.size());
    } else if (c != ']') {
      result += c;
    } else {
      if (open.empty()) refuse();
      result.replace(open.back(), result.npos, suffixes(node, result.substr(open.back())));
      open.pop_back();
    }
  }
  if (!open.empty()) refuse();
  return result;
}

std::uint32_t Defines::variable(Node const& node, char const* attribute) const {
  std::uint32_t const found = scalars_.names().resolve(node, attribute);
  if (scalars_.names().definition(found).tag() != "variable") {
    node.refuse(fmt::format("'{}' is not a variable", node.get(attribute)),
                "define it with <variable>");
  }
  return found;
}

double Defines::evaluate(Node const& node, std::string_view text) const {
  if (text.empty()) return 0;
  if (text.find('[') != text.npos) return evaluate(node, subscripted(node, text));
  try {
    return evaluator_.evaluate(text, [&](std::string_view name) { return value_of(node, name); });
  } catch (std::invalid_argument const& error) {
    node.refuse(fmt::format("cannot evaluate \"{:.100}\": {}", text, error.what()),
                "write a number, or an expression such as 2.5*cm");
  }
}

double Defines::number(Node const& node, char const* attribute) const {
  std::optional const text = node.find(attribute);
  if (text.value_or("").empty()) {
    node.warn(fmt::format("the attribute '{}' is {}, so it is 0, as in Geant4", attribute,
                          text ? "empty" : "missing"),
              "give it a value");
  }
  return evaluate(node, text.value_or(""));
}

std::int32_t Defines::integer(Node const& node, char const* attribute) const {
  return whole(node, fmt::format("'{}'", attribute), number(node, attribute));
}

double Defines::length_unit(Node const& node) const {
  return to_fluence(unit_size(node, "lunit", Dimension::length), Dimension::length);
}

double Defines::length_or_angle(Node const& node, char const* attribute, bool is_angle) const {
  Dimension const dimension = is_angle ? Dimension::angle : Dimension::length;
  double const value = number(node, attribute);
  // Geant4 takes mm and rad alike as 1, and needs "rad" on a division along rho.
  std::optional const unit = node.find("unit");
  if (value == 0 || unit == "mm" || unit == "rad") return to_fluence(value, dimension);
  return measure(node, attribute, "unit", dimension);
}

double Defines::measure(Node const& node, char const* attribute, char const* unit_attribute,
                        Dimension dimension) const {
  double const value = number(node, attribute);
  if (value == 0) return value;  // in any unit
  return to_fluence(times_unit(node, value, unit_size(node, unit_attribute, dimension)), dimension);
}

double Defines::quantity(Node const& node, Dimension dimension) const {
  if (!is_reference(node)) {
    node.allow_attributes({"type", "value", "unit"});
    return measure(node, "value", "unit", dimension);
  }
  Scalar const& scalar = scalars_.resolve(node);
  if (scalar.dimension.value_or(dimension) != dimension) {
    node.refuse(fmt::format("'{}' does not have a unit of {}", node.get("ref"), name_of(dimension)),
                fmt::format("give it one such as '{}'", default_unit(dimension)));
  }
  return to_fluence(scalar.value, dimension);
}

Matrix Defines::matrix(Node const& property) const {
  std::string_view const name = property.get("ref");
  Catalogue<Matrix> const& matrices = matrices_.all();
  if (auto const own = matrices.names().find(property, name)) return matrices.at(*own);
  if (auto const own = scalars_.names().find(property, name)) return {1, {scalars_.at(*own).value}};
  matrices.names().refuse_undefined(property, name);
}

Vec3 Defines::read_vector(Node const& node, Dimension dimension) const {
  node.allow_attributes({"name", "unit", "type", "x", "y", "z"});
  auto const component = [&](char const* axis) {
    double const value = node.find(axis) ? number(node, axis) : 0;
    if (value == 0) return value;  // in any unit
    return to_fluence(times_unit(node, value, vector_unit_size(node, dimension)), dimension);
  };
  return {component("x"), component("y"), component("z")};
}

Vec3 Defines::position(Node const& node) const {
  return is_reference(node) ? positions_.resolve(node) : read_vector(node, Dimension::length);
}

Vec3 Defines::rotation(Node const& node) const {
  return is_reference(node) ? rotations_.resolve(node) : read_vector(node, Dimension::angle);
}

Vec3 Defines::scale(Node const& node) const {
  if (is_reference(node)) return scales_.resolve(node);
  node.allow_attributes({"name", "unit", "type", "x", "y", "z"});
  auto const component = [&](char const* axis) { return node.find(axis) ? number(node, axis) : 1; };
  return {component("x"), component("y"), component("z")};
}

}  // namespace fluence::transport::gdml
