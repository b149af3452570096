#include "transport/solid/table.hpp"

#include "transport/solid/flatten.hpp"

namespace fluence::transport {

SolidId SolidTable::add(Solid const& solid) {
  if (auto const entry = added_.find(&solid.body()); entry != added_.end()) {
    return entry->second.second;
  }
  SolidId const id = append(solid.body().operands.empty()
                                ? solid
                                : flatten(solid, [&](Solid const& shape) { return add(shape); }));
  added_[&solid.body()] = {solid, id};
  return id;
}

SolidSet SolidTable::solid_set() const {
  for (SolidSet const each : {SolidSet::boxes, SolidSet::simple, SolidSet::common}) {
    if (last_kind_ <= static_cast<std::uint32_t>(each)) return each;
  }
  return SolidSet::all;
}

SolidId SolidTable::append(Solid const& packed) {
  Solid::Body const& body = packed.body();
  require(lines_.size() + body.lines.size() < 1 << 27, "the solids take more than 8 GB");
  SolidId const id{body.kind, static_cast<std::uint32_t>(lines_.size())};
  lines_.insert(lines_.end(), body.lines.begin(), body.lines.end());
  last_kind_ = max(last_kind_, body.kind);
  return id;
}

}  // namespace fluence::transport
