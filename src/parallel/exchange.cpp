#include "parallel/exchange.hpp"

#include <mpi.h>

#include <cstdlib>
#include <string_view>
#include <vector>

#include "parallel/runtime.hpp"

namespace fluence::parallel {
namespace {

constexpr int exchange_tag = 1;
constexpr int message_tag = 2;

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

struct Exchange::Requests {
  std::vector<MPI_Request> pending;
};

Exchange::Exchange() : requests_(std::make_unique<Requests>()) {}

Exchange::~Exchange() = default;

void Exchange::receive(std::span<Neighbour const> from, double* items, std::uint32_t width) {
  for (auto const& [rank, count] : from) {
    MPI_Irecv(items, mpi_count(std::size_t{count} * width), MPI_DOUBLE, rank, exchange_tag,
              all_ranks(), &requests_->pending.emplace_back());
    items += std::size_t{count} * width;
  }
}

void Exchange::send(std::span<Neighbour const> to, double const* items, std::uint32_t width) {
  for (auto const& [rank, count] : to) {
    MPI_Isend(items, mpi_count(std::size_t{count} * width), MPI_DOUBLE, rank, exchange_tag,
              all_ranks(), &requests_->pending.emplace_back());
    items += std::size_t{count} * width;
  }
}

void Exchange::finish() {
  MPI_Waitall(requests_->pending.size(), requests_->pending.data(), MPI_STATUSES_IGNORE);
  requests_->pending.clear();
}

}  // namespace fluence::parallel
