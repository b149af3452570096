#include "transport/solid/bvh.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

namespace fluence::transport {
namespace {

double component(Vec3 v, std::uint32_t axis) { return std::array{v.x, v.y, v.z}[axis]; }

class BvhBuilder {
 public:
  explicit BvhBuilder(std::vector<Extent> const& items)
      : items_(items), nodes_(2 * items.size() - 1) {}

  std::vector<BvhNode> build() && {
    std::vector<std::uint32_t> order(items_.size());
    std::iota(order.begin(), order.end(), 0);
    fill(1, order);
    return std::move(nodes_);
  }

 private:
  std::size_t leaves_under(std::size_t number) const {
    return number >= items_.size() ? 1 : leaves_under(2 * number) + leaves_under(2 * number + 1);
  }

  /// The axis along which the items' centres spread furthest.
  std::uint32_t widest_axis(std::span<std::uint32_t> members) const {
    Extent centres = Extent::none();
    for (std::uint32_t const member : members) centres.include(items_[member].centre());
    Vec3 const size = centres.size();
    return size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  }

  void fill(std::size_t number, std::span<std::uint32_t> members) {
    BvhNode& node = nodes_[number - 1];
    if (members.size() == 1) {
      node.extent = items_[members[0]];
      node.item = members[0];
      return;
    }
    node.axis = widest_axis(members);
    auto const key = [&](std::uint32_t item) {
      return std::pair(component(items_[item].centre(), node.axis), item);
    };
    std::size_t const half = leaves_under(2 * number);
    std::nth_element(members.begin(), members.begin() + half, members.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); });
    fill(2 * number, members.first(half));
    fill(2 * number + 1, members.subspan(half));

    Extent const& lower = nodes_[2 * number - 1].extent;
    Extent const& upper = nodes_[2 * number].extent;
    node.split = 0.5 * component(lower.high + upper.low, node.axis);
    node.extent = lower;
    node.extent.include(upper);
  }

  std::vector<Extent> const& items_;
  std::vector<BvhNode> nodes_;
};

}  // namespace

std::vector<BvhNode> build_bvh(std::vector<Extent> const& items) {
  return items.empty() ? std::vector<BvhNode>{} : BvhBuilder(items).build();
}

}  // namespace fluence::transport
