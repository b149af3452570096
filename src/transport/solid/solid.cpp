#include "transport/solid/solid.hpp"

#include <iterator>

namespace fluence::transport {

Solid::Solid(Body body) : body_(new Body(std::move(body)), release) {
  require(norm(extent().low) + norm(extent().high) < farthest_reach, "it reaches beyond 1e17 km");
}

/// A chain of Booleans may be of any length, so this destroys it without recursion.
void Solid::release(Body* body) {
  std::vector<Operand> orphans = std::move(body->operands);
  delete body;
  while (!orphans.empty()) {
    std::shared_ptr<Body> const last = std::move(orphans.back().solid.body_);
    orphans.pop_back();
    if (last.use_count() > 1) continue;
    std::move(last->operands.begin(), last->operands.end(), std::back_inserter(orphans));
    last->operands.clear();
  }
}

}  // namespace fluence::transport
