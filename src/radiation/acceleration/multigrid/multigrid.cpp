#include "radiation/acceleration/multigrid/multigrid.hpp"

#include "radiation/acceleration/multigrid/cycle.hpp"

namespace fluence::radiation {

struct AddToPlaces {
  Span<std::uint32_t const> places;
  double const* values;
  Span<double> sums;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    if (places[i] != nowhere) exec::add(&sums[places[i]], values[i]);
  }
};

struct CopyFromPlaces {
  Span<std::uint32_t const> places;
  Span<double> values;
  Span<double> from;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    if (places[i] != nowhere) values[i] = from[places[i]];
  }
};

struct CoarsenCoarseMatrices {
  CoarseLevels coarse;

  FLUENCE_FUNCTION void operator()(exec::Block const& block) const {
    coarsen_matrices_in(block, coarse);
  }
};

struct CycleCoarseLevels {
  CoarseLevels coarse;

  FLUENCE_FUNCTION void operator()(exec::Block const& block) const { cycle_in(block, coarse); }
};

namespace {

constexpr std::uint32_t most_nodes_in_a_block = 2048;
constexpr int at_once = ranks_merged_at_once(exec::launches_on_gpu);

/// Has the interface of an exec::Uploader, but cuts the arrays from one pool. With no pool, it only
/// counts the numbers that one must have.
struct PoolCutter {
  double* pool = nullptr;
  std::size_t used = 0;

  template <class T = double>
  Span<T> zeros(std::size_t size) {
    T* const first = pool != nullptr ? reinterpret_cast<T*>(pool + used) : nullptr;
    used += (size * sizeof(T) + sizeof(double) - 1) / sizeof(double);
    return {first, static_cast<std::uint32_t>(size)};
  }

  template <class T>
  Span<T const> operator()(std::vector<T> const& values) {
    Span<T> const copy = zeros<T>(values.size());
    if (pool != nullptr && copy.size > 0) exec::upload(copy, values);
    return {copy.data, copy.size};
  }
};

template <class Place>
MultigridLevel lay_out_finest(Place& place, Vertices const& vertices) {
  MultigridLevel level;
  level.nodes = vertices.count;
  level.first_edge = place(vertices.first_edge);
  level.ends = place(vertices.ends);
  level.conductance = place.zeros(vertices.ends.size());
  level.removal = place.zeros(vertices.count);
  level.source = place.zeros(vertices.count);
  level.solution = place.zeros(vertices.count);
  return level;
}

/// The nodes that a rank may have after others have merged theirs with its own.
std::size_t merged_nodes(parallel::World const& world, Vertices const& vertices) {
  return min<std::size_t>(world.size(), at_once) *
         min(largest_merged_part, 2 * vertices.count + 64);
}

constexpr std::size_t usual_most_edges = 16;  // of a coarse node

/// Each level has at most half the nodes of the one before. Across ranks there is also a level in
/// which vertices have owners, and two for each merge that this rank leads.
std::size_t pool_size(parallel::World const& world, Vertices const& vertices) {
  constexpr std::size_t per_node = 6;
  constexpr double per_edge = 2.5;
  constexpr std::size_t for_views = 1024;
  std::size_t const finest = per_node * vertices.count + per_edge * vertices.ends.size();
  if (world.size() == 1) return 2 * finest + for_views;
  std::size_t merges = 0;
  for (std::int64_t span = 1; span < world.size(); span *= at_once) {
    if (world.rank() % (span * at_once) == 0) ++merges;
  }
  return 3 * finest + for_views +
         2 * merges * merged_nodes(world, vertices) * (per_node + per_edge * usual_most_edges);
}

std::size_t largest_message(parallel::World const& world, Vertices const& vertices) {
  if (world.size() == 1) return 0;
  return usual_most_edges * max(vertices.at_borders.size() / 2, merged_nodes(world, vertices));
}

}  // namespace

Multigrid::Multigrid(parallel::World const& world, Domain const& domain)
    : world_(world),
      domain_(domain),
      pool_(pool_size(world, domain.vertices)),
      inbox_(largest_message(world, domain.vertices)),
      messenger_(inbox_.size()),
      levels_{{lay_out_finest(memory_, domain.vertices)}} {}

std::size_t Multigrid::bytes(parallel::World const& world, Vertices const& vertices) {
  exec::Measurer measurer;
  lay_out_finest(measurer, vertices);
  measurer.zeros(pool_size(world, vertices) + largest_message(world, vertices));
  return measurer.bytes + DeviceMessenger::bytes(largest_message(world, vertices));
}

std::size_t Multigrid::host_bytes(Vertices const& vertices) {
  return std::size_t{100} * vertices.count + 40 * vertices.ends.size();
}

template <class Place>
void Multigrid::lay_out(Place& place, std::vector<HierarchyLevel> const& hierarchy) {
  levels_.resize(1);
  levels_.resize(hierarchy.size() + 1);
  for (std::size_t l = 1; l < hierarchy.size(); ++l) {
    levels_[l].view.conductance = place.zeros(hierarchy[l].network.edges());
    levels_[l].view.removal = place.zeros(hierarchy[l].network.nodes());
  }
  coarse_.matrices = {place.pool, static_cast<std::uint32_t>(place.used)};

  auto const messages = [&](MessagePattern const& pattern,
                            std::vector<std::uint32_t> const& arrivals) {
    return Messages{pattern.to, pattern.from, place(pattern.picks), place(arrivals)};
  };
  first_coarse_ = 0;
  for (std::size_t l = 0; l < hierarchy.size(); ++l) {
    HierarchyLevel const& from = hierarchy[l];
    Level& level = levels_[l];
    MultigridLevel& view = level.view;
    view.nodes = from.network.nodes();
    if (l > 0) {
      view.first_edge = place(from.network.first_edge);
      view.ends = place(from.network.ends);
      view.source = place.zeros(view.nodes);
      view.solution = place.zeros(view.nodes);
    }
    view.node_places = place(from.nodes.places);
    view.edge_places = place(from.edges.places);
    view.edge_factors = place(from.edge_factors);
    view.weight = place.zeros(view.nodes);
    view.guess = place.zeros(view.nodes + parallel::items_in(from.halo.from));
    level.is_smoothed = from.is_smoothed;
    level.halo = messages(from.halo, {});
    level.nodes = messages(from.nodes.messages, from.nodes.arrivals);
    level.edges = messages(from.edges.messages, from.edges.arrivals);
    if (!from.is_smoothed || !from.halo.to.empty() || view.nodes > most_nodes_in_a_block) {
      first_coarse_ = l + 1;
    }
  }
  std::vector<MultigridLevel> views;
  for (std::size_t l = first_coarse_; l < levels_.size(); ++l) views.push_back(levels_[l].view);
  coarse_.levels = place(views);
}

void Multigrid::adapt() {
  Vertices const& vertices = domain_.vertices;
  std::vector<HierarchyLevel> const hierarchy =
      build_hierarchy({vertices.first_edge, vertices.ends, exec::download(finest().conductance),
                       vertices.positions},
                      domain_, world_);
  PoolCutter counter;
  lay_out(counter, hierarchy);
  if (counter.used > pool_.size()) {
    pool_ = {};
    pool_ = exec::Array<double>(counter.used);
  }
  exec::clear(pool_.span());
  PoolCutter cutter{pool_.data()};
  lay_out(cutter, hierarchy);

  std::size_t largest = 0;
  for (Level const& level : levels_) {
    for (Messages const* const each : {&level.halo, &level.nodes, &level.edges}) {
      largest = max(largest, max(parallel::items_in(each->to), parallel::items_in(each->from)));
    }
  }
  if (largest > inbox_.size()) {
    inbox_ = exec::Array<double>(largest);
    messenger_.emplace(largest);
  }
}

std::optional<CoarseLevels> Multigrid::whole() const {
  return first_coarse_ == 0 ? std::optional(coarse_) : std::nullopt;
}

void Multigrid::fill_ghosts(Level const& level) {
  double* const guess = level.view.guess.data;
  messenger_->exchange({level.halo.to, guess, level.halo.picks.data},
                       {level.halo.from, guess + level.view.nodes}, 1);
}

void Multigrid::hand_over(Messages const& messages, Span<std::uint32_t const> places,
                          Span<double> values, Span<double> sums) {
  exec::launch("keep_nodes", places.size, AddToPlaces{places, values.data, sums});
  messenger_->exchange({messages.to, values.data, messages.picks.data},
                       {messages.from, inbox_.data()}, 1);
  exec::launch("take_nodes", messages.arrivals.size,
               AddToPlaces{messages.arrivals, inbox_.data(), sums});
}

void Multigrid::take_back(Level const& level, MultigridLevel const& next) {
  MultigridLevel const& view = level.view;
  exec::launch("copy_solution", view.nodes,
               CopyFromPlaces{view.node_places, view.solution, next.solution});
  messenger_->exchange({level.nodes.from, next.solution.data, level.nodes.arrivals.data},
                       {level.nodes.to, view.solution.data, level.nodes.picks.data}, 1);
  exec::clear(next.source);
}

void Multigrid::coarsen_matrices() {
  exec::clear(coarse_.matrices);
  for (std::size_t l = 0; l < first_coarse_; ++l) {
    Level const& level = levels_[l];
    MultigridLevel const& view = level.view;
    MultigridLevel const& next = levels_[l + 1].view;
    if (level.is_smoothed) {
      exec::launch("coarsen", view.nodes, CoarsenMatrix{view, next.conductance, next.removal});
    } else {
      hand_over(level.edges, view.edge_places, view.conductance, next.conductance);
      hand_over(level.nodes, view.node_places, view.removal, next.removal);
    }
  }
  exec::launch_blocks("coarsen_coarse", 1, CoarsenCoarseMatrices{coarse_});
}

void Multigrid::cycle() {
  for (std::size_t l = 0; l < first_coarse_; ++l) {
    Level const& level = levels_[l];
    MultigridLevel const& view = level.view;
    Span<double> const next_source = levels_[l + 1].view.source;
    if (!level.is_smoothed) {
      hand_over(level.nodes, view.node_places, view.source, next_source);
      continue;
    }
    exec::launch("smooth", view.nodes, SmoothFromZero{view});
    fill_ghosts(level);
    exec::launch("restrict", view.nodes, RestrictResidual{view, next_source});
  }
  exec::launch_blocks("coarse_cycle", 1, CycleCoarseLevels{coarse_});
  for (std::size_t l = first_coarse_; l-- > 0;) {
    Level const& level = levels_[l];
    MultigridLevel const& view = level.view;
    MultigridLevel const& next = levels_[l + 1].view;
    if (!level.is_smoothed) {
      take_back(level, next);
      continue;
    }
    exec::launch("prolong", view.nodes, AddCorrection{view, next.source, next.solution});
    fill_ghosts(level);
    exec::launch("smooth_again", view.nodes, SmoothAgain{view});
  }
}

}  // namespace fluence::radiation
