#include "transport/solid/flatten.hpp"

#include <algorithm>
#include <utility>

#include "transport/solid/composite.hpp"
#include "transport/solid/packer.hpp"

/// A file may nest Booleans to any depth, so nothing here recurses.
namespace fluence::transport {
namespace {

using Use = Composite::Term::Use;

/// A union or an intersection of any number of shapes and other nodes. Only shapes are
/// complemented.
struct BooleanNode {
  Use use = Use::unite;
  std::vector<Operand> shapes = {};
  std::vector<std::size_t> children = {};  ///< the indices of later nodes
};

/// Moves complements down to the shapes, by De Morgan's laws, and merges like operations.
std::vector<BooleanNode> make_tree(Solid const& solid) {
  auto const use_of = [](Operand const& operand) {
    bool const unites = operand.solid.body().operation == Solid::Operation::unite;
    return unites != operand.complement ? Use::unite : Use::intersect;
  };
  std::vector<BooleanNode> tree{{use_of({solid})}};
  std::vector<std::pair<Operand, std::size_t>> waiting{{{solid}, 0}};
  while (!waiting.empty()) {
    auto [operand, node] = std::move(waiting.back());
    waiting.pop_back();
    std::vector<Operand> const& inner = operand.solid.body().operands;
    if (inner.empty()) {
      tree[node].shapes.push_back(operand);
    } else if (inner.size() > 1 && use_of(operand) != tree[node].use) {
      tree[node].children.push_back(tree.size());
      node = tree.size();
      tree.push_back({use_of(operand)});
    }
    for (auto const& [part, transform, complement] : inner) {
      waiting.push_back(
          {{part, operand.transform.then(transform), operand.complement != complement}, node});
    }
  }
  return tree;
}

/// In each node, puts first the child that needs the deepest stack (Sethi and Ullman, 1970).
void order_children(std::vector<BooleanNode>& tree) {
  std::vector<int> depths(tree.size(), 1);
  for (std::size_t i = tree.size(); i-- > 0;) {
    std::vector<std::size_t>& inner = tree[i].children;
    std::ranges::stable_sort(inner, [&](auto a, auto b) { return depths[a] > depths[b]; });
    if (!inner.empty()) depths[i] = depths[inner[0]];
    if (inner.size() > 1) depths[i] = max(depths[i], depths[inner[1]] + 1);
  }
}

/// A bound on how much a matrix lengthens any vector, from its rows or its columns (Gershgorin).
double most_stretch(Vec3 a, Vec3 b, Vec3 c) {
  auto const sum = [&](Vec3 v) {
    return std::fabs(dot(v, a)) + std::fabs(dot(v, b)) + std::fabs(dot(v, c));
  };
  return std::sqrt(max(max(sum(a), sum(b)), sum(c)));
}

Composite::Part make_part(Transform const& transform, SolidId shape) {
  auto const& [origin, x, y, z] = transform;
  double const stretch =
      min(most_stretch(x, y, z), most_stretch({x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}));
  double const volume = std::fabs(dot(x, cross(y, z)));
  bool const rigid = std::fabs(stretch - 1) + std::fabs(volume - 1) < 1e-13;
  return {transform, rigid ? 1 : 1 / stretch, shape, !rigid};
}

class Formula {
 public:
  explicit Formula(std::function<SolidId(Solid const&)> const& place) : place_(place) {}

  /// Adds the terms for a node's own shapes. `begun` says that its children have left a value to
  /// combine them with.
  void add_shapes(BooleanNode const& node, bool begun) {
    // A union of shapes is one term, and so is an intersection of complements.
    bool const complement = node.use == Use::intersect;
    std::vector<Operand> together;
    for (Operand const& shape : node.shapes) {
      if (shape.complement == complement) {
        together.push_back(shape);
      } else {
        add_term({shape}, std::exchange(begun, true) ? node.use : Use::begin);
      }
    }
    if (!together.empty()) add_term(together, begun ? node.use : Use::begin);
  }

  /// Combines the value so far with the top of the stack.
  void join(Use use) { terms_.push_back({.use = use}); }

  Solid finish(Extent const& extent) const {
    Packer<Composite> composite;
    composite.attach(&Composite::terms, terms_);
    composite.attach(&Composite::parts, parts_);
    composite.attach(&Composite::nodes, nodes_);
    return std::move(composite).finish(extent);
  }

 private:
  void add_term(std::vector<Operand> const& shapes, Use use) {
    std::uint32_t const first_part = parts_.size();
    std::vector<Extent> extents;
    for (Operand const& shape : shapes) {
      parts_.push_back(make_part(shape.transform, place_(shape.solid)));
      extents.push_back(shape.solid.extent().placed(shape.transform).padded());
    }
    Composite::Term& term = terms_.emplace_back();
    term = {static_cast<std::uint32_t>(nodes_.size()), 0, use, shapes[0].complement};
    for (BvhNode node : build_bvh(extents)) {
      node.item += first_part;
      nodes_.push_back(node);
      ++term.node_count;
    }
  }

  std::function<SolidId(Solid const&)> const& place_;
  std::vector<Composite::Term> terms_;
  std::vector<Composite::Part> parts_;
  std::vector<BvhNode> nodes_;
};

}  // namespace

Solid flatten(Solid const& solid, std::function<SolidId(Solid const&)> const& place) {
  std::vector<BooleanNode> tree = make_tree(solid);
  order_children(tree);

  struct Visit {
    std::size_t node = 0;
    std::size_t done = 0;  ///< of its children
  };
  Formula formula(place);
  for (std::vector<Visit> path(1); !path.empty();) {
    BooleanNode const& node = tree[path.back().node];
    std::size_t const done = path.back().done++;
    if (done > 1) formula.join(node.use);
    if (done < node.children.size()) {
      path.push_back({node.children[done]});
    } else {
      formula.add_shapes(node, done > 0);
      path.pop_back();
    }
  }
  return formula.finish(solid.extent());
}

}  // namespace fluence::transport
