#include "parallel/exchange.hpp"

#include <mpi.h>

#include <cstdlib>
#include <deque>
#include <string_view>
#include <vector>

#include "parallel/network.hpp"
#include "parallel/runtime.hpp"

namespace fluence::parallel {
namespace {

constexpr int exchange_tag = 1;
constexpr int message_tag = 2;
constexpr int arrival_tag = 3;
constexpr int unused_tag = 4;

}  // namespace

std::vector<std::uint32_t> exchange_messages(MessagesByRank const& messages) {
  if (messages.empty()) return {};
  std::vector<MPI_Request> sends;
  for (auto const& [rank, message] : messages) {
    MPI_Isend(message.data(), mpi_count(message.size()), MPI_UINT32_T, rank, message_tag,
              all_ranks(), &sends.emplace_back());
  }
  std::vector<std::uint32_t> words;
  for (auto const& [rank, message] : messages) {
    MPI_Status status;
    MPI_Probe(rank, message_tag, all_ranks(), &status);
    int count = 0;
    MPI_Get_count(&status, MPI_UINT32_T, &count);
    words.resize(words.size() + count);
    MPI_Recv(words.data() + words.size() - count, count, MPI_UINT32_T, rank, message_tag,
             all_ranks(), MPI_STATUS_IGNORE);
  }
  MPI_Waitall(sends.size(), sends.data(), MPI_STATUSES_IGNORE);
  return words;
}

bool is_gpu_aware() {
  if (char const* const setting = std::getenv("FLUENCE_GPU_AWARE_MPI")) {
    return std::string_view(setting) == "1";
  }
  // Open MPI reports only how it was built, not whether the network in use takes GPU pointers, and
  // trying one may crash. Cray MPICH refuses to start if it cannot honour its variable, so that can
  // be trusted.
#ifndef CRAY_MPICH_VERSION
  return false;
#else
  char const* const cray = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  return cray != nullptr && std::string_view(cray) == "1";
#endif
}

/// On an emulated network each message is followed by the time at which it would arrive, and is
/// held back until then.
struct Exchange::Requests {
  struct Arrival {
    double time = 0;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  std::vector<MPI_Request> receives;
  std::vector<MPI_Request> sends;
  std::deque<Arrival> arrivals;
  std::deque<double> sent_arrivals;
};

Exchange::Exchange() : requests_(std::make_unique<Requests>()) {}

Exchange::~Exchange() = default;

void Exchange::receive(std::span<Neighbour const> from, double* items, std::uint32_t width) {
  for (auto const& [rank, count] : from) {
    MPI_Irecv(items, mpi_count(std::size_t{count} * width), MPI_DOUBLE, rank, exchange_tag,
              all_ranks(), &requests_->receives.emplace_back());
    items += std::size_t{count} * width;
    if (!emulated_network()) continue;
    auto& [time, request] = requests_->arrivals.emplace_back();
    MPI_Irecv(&time, 1, MPI_DOUBLE, rank, arrival_tag, all_ranks(), &request);
  }
}

void Exchange::send(std::span<Neighbour const> to, double const* items, std::uint32_t width) {
  for (auto const& [rank, count] : to) {
    std::size_t const numbers = std::size_t{count} * width;
    MPI_Isend(items, mpi_count(numbers), MPI_DOUBLE, rank, exchange_tag, all_ranks(),
              &requests_->sends.emplace_back());
    items += numbers;
    if (!emulated_network()) continue;
    MPI_Isend(&requests_->sent_arrivals.emplace_back(emulated_arrival(sizeof(double) * numbers)), 1,
              MPI_DOUBLE, rank, arrival_tag, all_ranks(), &requests_->sends.emplace_back());
  }
}

bool Exchange::has_arrived(std::size_t message) {
  int is_done = 0;
  MPI_Test(&requests_->receives[message], &is_done, MPI_STATUS_IGNORE);
  if (is_done == 0 || !emulated_network()) return is_done != 0;
  auto& [time, request] = requests_->arrivals[message];
  MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  return is_done != 0 && node_time() >= time;
}

void Exchange::progress() {
  int is_found = 0;
  MPI_Iprobe(MPI_ANY_SOURCE, unused_tag, all_ranks(), &is_found, MPI_STATUS_IGNORE);
}

void Exchange::finish() {
  for (std::vector<MPI_Request>* const requests : {&requests_->receives, &requests_->sends}) {
    MPI_Waitall(requests->size(), requests->data(), MPI_STATUSES_IGNORE);
    requests->clear();
  }
  for (auto& [time, request] : requests_->arrivals) {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    sleep_until(time);
  }
  requests_->arrivals.clear();
  requests_->sent_arrivals.clear();
}

}  // namespace fluence::parallel
