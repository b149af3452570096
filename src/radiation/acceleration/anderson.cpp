#include "radiation/acceleration/anderson.hpp"

#include "exec/reduce.hpp"

namespace fluence::radiation {

constexpr int deepest = AndersonMixer::deepest;

struct History {
  Span<double> change;
  float* changes;
  float* steps;
  int count;
  int newest;
  double scale;

  FLUENCE_FUNCTION std::size_t at(int slot, std::uint32_t i) const {
    return static_cast<std::size_t>(slot) * change.size + i;
  }
};

/// Completes the newest slot, which holds the last `change`. Sums the slots' products with that
/// one, then with the present `change`, and last that with itself.
struct FindProducts {
  History history;
  std::uint32_t first_port;
  double port_weight;

  FLUENCE_FUNCTION void operator()(std::uint32_t i, double* sums) const {
    double const weight = i < first_port ? 1 : port_weight;
    double const change = history.scale * history.change[i];
    sums[deepest + deepest] += weight * change * change;
    if (history.count == 0) return;
    float& newest = history.changes[history.at(history.newest, i)];
    newest = static_cast<float>(change - newest);
    double const difference = newest;
    for (int slot = 0; slot < deepest; ++slot) {
      if (slot >= history.count) continue;
      double const weighted = weight * history.changes[history.at(slot, i)];
      sums[slot] += weighted * difference;
      sums[deepest + slot] += weighted * change;
    }
  }
};

struct Mix {
  History history;
  std::array<double, deepest> weights;
  int next;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    double past = 0;
    for (int slot = 0; slot < deepest; ++slot) {
      if (slot >= history.count) continue;
      std::size_t const at = history.at(slot, i);
      past += weights[slot] * (double{history.steps[at]} + history.changes[at]);
    }
    history.changes[history.at(next, i)] = static_cast<float>(history.scale * history.change[i]);
    history.change[i] -= past / history.scale;
    history.steps[history.at(next, i)] = static_cast<float>(history.scale * history.change[i]);
  }
};

AndersonMixer::AndersonMixer(State const& state, int depth)
    : state_(state),
      depth_(depth),
      changes_(static_cast<std::size_t>(depth) * state.view().flux.size),
      steps_(changes_.size()) {}

void AndersonMixer::agree_on_depth() {
  for (double const depth : state_.world().gather(depth_)) depth_ = min<int>(depth_, depth);
}

void AndersonMixer::mix(bool is_far) {
  if (depth_ == 0) return;
  StateView const& state = state_.view();
  if (remembered_ == 0) scale_ = 1;
  History history{state.change, changes_.data(), steps_.data(), remembered_, newest_, scale_};
  // A border's ports together count like one corner.
  FindProducts const products{history, state.first_port(), square(four_pi) / state.pairs()};
  auto sums = exec::sum<2 * deepest + 1>("products", state.flux.size, products, state.scratch);
  state_.world().sum(sums);

  // A change that grows shows that the past misleads. Near the solution the problem is linear, and
  // a few iterations must be kept even so, as they are what tames an error that the rest amplifies.
  double const norm = std::sqrt(sums.back()) / scale_;
  if (!(norm < 1.2 * last_norm_) && (is_far || remembered_ >= min(depth_, 4))) {
    history.count = remembered_ = 0;
  }
  last_norm_ = norm;
  if (!(norm > 0 && norm < infinity)) return restart();
  if (remembered_ == 0) history.scale = scale_ = 1 / norm;

  Weights overlaps{};
  for (int slot = 0; slot < remembered_; ++slot) {
    products_[slot][newest_] = products_[newest_][slot] = sums[slot];
    overlaps[slot] = sums[deepest + slot];
  }
  int const next = remembered_ == 0 ? 0 : (newest_ + 1) % depth_;
  exec::launch("mix", state.flux.size, Mix{history, best_weights(overlaps), next});
  newest_ = next;
  remembered_ = min(remembered_ + 1, depth_);
}

/// Solves the normal equations by elimination, newest slot first. A slot that the newer ones all
/// but span gets no weight.
AndersonMixer::Weights AndersonMixer::best_weights(Weights const& overlaps) const {
  auto const slot_of = [&](int age) { return (newest_ - age + depth_) % depth_; };
  std::array<Weights, deepest> matrix = products_;
  Weights right = overlaps;
  std::array<bool, deepest> is_used{};
  for (int age = 0; age < remembered_; ++age) {
    int const pivot = slot_of(age);
    is_used[pivot] = matrix[pivot][pivot] > 1e-8 * products_[pivot][pivot];
    if (!is_used[pivot]) continue;
    for (int row = 0; row < remembered_; ++row) {
      if (row == pivot) continue;
      double const factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (int column = 0; column < remembered_; ++column) {
        matrix[row][column] -= factor * matrix[pivot][column];
      }
      right[row] -= factor * right[pivot];
    }
  }
  Weights weights{};
  for (int slot = 0; slot < remembered_; ++slot) {
    if (is_used[slot]) weights[slot] = right[slot] / matrix[slot][slot];
  }
  return weights;
}

}  // namespace fluence::radiation
