#pragma once

#include <cstdint>
#include <type_traits>

#include "core/math.hpp"
#include "transport/physics/species.hpp"

namespace fluence::transport {

template <class Model, class Entry>
inline constexpr bool is_model_of =
    std::is_base_of_v<Model, Entry> || std::is_same_v<Model, typename Entry::Precise>;

/// Process types, in order.
template <class... Types>
struct ProcessList {
  static constexpr std::uint32_t size = sizeof...(Types);

  template <class Model>
  static constexpr bool is_precise = (std::is_same_v<Model, typename Types::Precise> || ...);

  /// Of a process, or of either of its models.
  template <class Type>
  FLUENCE_FUNCTION static constexpr std::uint32_t index_of() {
    static_assert((is_model_of<Type, Types> || ...));
    std::uint32_t index = 0;
    static_cast<void>(((is_model_of<Type, Types> || (++index, false)) || ...));
    return index;
  }

  /// Calls `visit(Type{})` for each, on the host.
  template <class Visit>
  static void for_each(Visit visit) {
    (visit(Types{}), ...);
  }

  template <class... More>
  ProcessList<Types..., More...> operator+(ProcessList<More...>) const;
};

template <SpeciesSet Wanted, class... Types>
auto select_processes(ProcessList<Types...>) -> decltype((
    ProcessList<>{} + ... +
    std::conditional_t<(Types::acts_on & Wanted) != 0, ProcessList<Types>, ProcessList<>>{}));

/// Those of a list that act on any of some species.
template <class List, SpeciesSet Wanted>
using ProcessesOf = decltype(select_processes<Wanted>(List{}));

/// A macroscopic cross section, in 1/cm, for each process of a list.
template <class List, class Real>
struct CrossSections {
  Real values[List::size] = {};

  template <class Type>
  FLUENCE_FUNCTION Real of() const {
    return values[List::template index_of<Type>()];
  }

  FLUENCE_FUNCTION Real total() const {
    Real sum = values[0];
    for (std::uint32_t i = 1; i < List::size; ++i) sum += values[i];
    return sum;
  }

  FLUENCE_FUNCTION static CrossSections between(CrossSections const& low, CrossSections const& high,
                                                Real part) {
    CrossSections result;
    for (std::uint32_t i = 0; i < List::size; ++i) {
      result.values[i] = interpolate(low.values[i], high.values[i], part);
    }
    return result;
  }
};

}  // namespace fluence::transport
