#include "radiation/acceleration/anderson.hpp"

#include <numeric>

#include "exec/reduce.hpp"

namespace fluence::radiation {

constexpr int deepest = AndersonMixer::deepest;

/// A ring of slots, which are found by their age.
struct History {
  Span<double> change;
  float* changes;
  float* steps;
  int depth;
  int count;
  int newest;
  double scale;

  /// Age -1 is the slot that comes next.
  FLUENCE_FUNCTION int slot(int age) const {
    int const unwrapped = newest - age;
    return unwrapped < 0 ? unwrapped + depth : unwrapped == depth ? 0 : unwrapped;
  }

  FLUENCE_FUNCTION std::size_t at(int age, std::uint32_t i) const {
    return static_cast<std::size_t>(slot(age)) * change.size + i;
  }
};

/// Sums the slots' products with the newest, then with the present `change`, and last that with
/// itself. If the newest `is_open`, it holds the last `change`, and is completed first.
struct FindProducts {
  History history;
  bool is_open;
  std::uint32_t first_lagged;
  double lagged_weight;

  FLUENCE_FUNCTION void operator()(std::uint32_t i, double* sums) const {
    double const weight = i < first_lagged ? 1 : lagged_weight;
    double const change = history.scale * history.change[i];
    sums[deepest + deepest] += weight * change * change;
    if (history.count == 0) return;

    // All the loads come before the store, so that a GPU has them in flight together.
    float past[deepest] = {};
    FLUENCE_UNROLL
    for (int age = 0; age < deepest; ++age) {
      if (age < history.count) past[age] = history.changes[history.at(age, i)];
    }
    if (is_open) history.changes[history.at(0, i)] = past[0] = static_cast<float>(change - past[0]);
    FLUENCE_UNROLL
    for (int age = 0; age < deepest; ++age) {
      if (age == history.count) break;
      double const weighted = weight * past[age];
      sums[age] = multiply_add<double>(weighted, past[0], sums[age]);
      sums[deepest + age] = multiply_add(weighted, change, sums[deepest + age]);
    }
  }
};

struct Mix {
  History history;
  std::array<double, deepest> weights;  ///< by age

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    double const change = history.change[i];
    double past = 0;
    for (int age = 0; age < history.count; ++age) {
      std::size_t const at = history.at(age, i);
      past += weights[age] * (double{history.steps[at]} + history.changes[at]);
    }
    double const step = change - past / history.scale;
    history.change[i] = step;
    history.changes[history.at(-1, i)] = static_cast<float>(history.scale * change);
    history.steps[history.at(-1, i)] = static_cast<float>(history.scale * step);
  }
};

namespace {

using Weights = AndersonMixer::Weights;

/// Solves the normal equations by elimination, newest slot first. A slot that the newer ones all
/// but span gets no weight.
Weights best_weights(std::array<Weights, deepest> const& products, Weights right, int count) {
  std::array<Weights, deepest> matrix = products;
  std::array<bool, deepest> is_used{};
  for (int pivot = 0; pivot < count; ++pivot) {
    is_used[pivot] = matrix[pivot][pivot] > 1e-8 * products[pivot][pivot];
    if (!is_used[pivot]) continue;
    for (int row = 0; row < count; ++row) {
      if (row == pivot) continue;
      double const factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (int column = 0; column < count; ++column) {
        matrix[row][column] -= factor * matrix[pivot][column];
      }
      right[row] -= factor * right[pivot];
    }
  }
  Weights weights{};
  for (int age = 0; age < count; ++age) {
    if (is_used[age]) weights[age] = right[age] / matrix[age][age];
  }
  return weights;
}

}  // namespace

AndersonMixer::AndersonMixer(State const& state, int depth)
    : state_(state),
      depth_(depth),
      changes_(static_cast<std::size_t>(depth) * state.view().flux.size),
      steps_(changes_.size()) {}

void AndersonMixer::begin_step() {
  if (remembered_ > 0 && of_this_step_ > 0) {  // the newest slot will never be completed
    --remembered_;
    newest_ = (newest_ + depth_ - 1) % depth_;
  }
  of_this_step_ = 0;
}

void AndersonMixer::forget_what_misleads(double norm, bool is_far) {
  if (of_this_step_ == 0) {
    if (!(norm * scale_ > 1e-6 && norm * scale_ < 1e6)) restart();  // for the range of a float
    return;
  }
  // An iteration shrinks what the mix could not cancel. If far more is left than that, the earlier
  // steps were too unlike this one.
  if (!(norm < 0.2 * uncancelled_)) remembered_ = min(remembered_, of_this_step_);

  // While a heat front advances, only the last iteration was near enough to say much of this one.
  if (is_far && state_.view().step > 0) remembered_ = min(remembered_, 1);

  // A change that grows shows that the past misleads. Near the solution the problem is linear, and
  // a few iterations must be kept even so, as they are what tames an error that the rest amplifies.
  if (!(norm < 1.2 * last_norm_) && (is_far || remembered_ >= min(depth_, 4))) restart();
}

void AndersonMixer::mix(bool is_far) {
  if (depth_ == 0) return;
  StateView const& state = state_.view();
  if (remembered_ == 0) scale_ = 1;
  History history{state.change, changes_.data(), steps_.data(), depth_,
                  remembered_,  newest_,         scale_};
  // A border's lagged inflows together count like one corner.
  FindProducts const find{history, of_this_step_ > 0, state.first_lagged(),
                          square(four_pi) / state.pairs()};
  auto sums = exec::sum<2 * deepest + 1>("products", state.flux.size, find, state.scratch);
  state_.world().sum(sums);
  double const norm = std::sqrt(sums.back()) / scale_;
  forget_what_misleads(norm, is_far);
  last_norm_ = norm;
  if (!(norm > 0 && norm < infinity)) return restart();

  Weights overlaps{};
  std::array<Weights, deepest> by_age{};
  for (int age = 0; age < remembered_; ++age) {
    int const slot = history.slot(age);
    products_[slot][newest_] = products_[newest_][slot] = sums[age];
    for (int other = 0; other <= age; ++other) {
      by_age[age][other] = by_age[other][age] = products_[slot][history.slot(other)];
    }
    overlaps[age] = sums[deepest + age];
  }
  Weights const weights = best_weights(by_age, overlaps, remembered_);
  double const cancelled =
      std::inner_product(weights.begin(), weights.end(), overlaps.begin(), 0.0);
  uncancelled_ = std::sqrt(max(0.0, sums.back() - cancelled)) / scale_;
  if (of_this_step_ == 0 && !(uncancelled_ < 0.5 * norm)) restart();  // not worth the risk

  history.count = remembered_;
  if (remembered_ == 0) history.scale = scale_ = 1 / norm;
  exec::launch("mix", state.flux.size, Mix{history, weights});
  newest_ = history.slot(-1);
  remembered_ = min(remembered_ + 1, depth_);
  ++of_this_step_;
}

}  // namespace fluence::radiation
