#include "radiation/mesh/msh_groups.hpp"

#include <algorithm>

#include "parallel/all_to_all.hpp"
#include "radiation/mesh/connect.hpp"

namespace fluence::radiation::msh {
namespace {

/// An exterior face, or a surface element. Those with the same nodes meet on one rank.
struct Facing {
  FaceNodes nodes{no_node, no_node, no_node, no_node};  ///< ascending
  int rank = 0;
  Membership membership = {};
};

void add_facing(Facing facing, parallel::Outbox<Facing>& outbox, parallel::World const& world) {
  std::ranges::sort(facing.nodes);
  outbox.add(parallel::rank_of_key(facing.nodes[0], world), facing);
}

}  // namespace

std::vector<Membership> find_surfaces(Piece const& held, Contents const& contents,
                                      parallel::World const& world) {
  Share const& share = held.share;
  parallel::Outbox<Facing> own_faces;
  for (FaceId const face : exterior_faces(held.mesh)) {
    if (!share.owns(zone_of(face))) continue;
    FaceNodes nodes = face_nodes(held.mesh, face);
    for (std::uint32_t& node : nodes) node = node == no_node ? node : share.node_numbers[node];
    add_facing({nodes, world.rank(), {face_id(share.zone_numbers[zone_of(face)], face_of(face))}},
               own_faces, world);
  }
  std::vector<Facing> faces = std::move(own_faces).send(world);
  std::ranges::sort(faces, {}, &Facing::nodes);

  parallel::Outbox<Facing> elements;
  for (Element const& element : contents.surfaces) {
    Facing facing{.membership = {0, element.entity}};
    for (int k = 0; k < element.node_count; ++k)
      facing.nodes[k] = contents.nodes[element.nodes[k]].place;
    add_facing(facing, elements, world);
  }
  parallel::Outbox<Membership> matches;
  for (Facing const& element : std::move(elements).send(world)) {
    auto const face = std::ranges::lower_bound(faces, element.nodes, {}, &Facing::nodes);
    if (face == faces.end() || face->nodes != element.nodes) continue;
    matches.add(face->rank, {face->membership.member, element.membership.entity});
  }
  return std::move(matches).send(world);
}

std::vector<Membership> with_those_of_ghosts(std::vector<Membership> own, Share const& share,
                                             parallel::World const& world) {
  parallel::Outbox<std::uint32_t> ghosts;
  for (std::size_t z = 0; z < share.owners.size(); ++z) {
    if (!share.owns(z)) ghosts.add(share.owners[z], share.zone_numbers[z]);
  }
  parallel::AllToAll const questions(world, ghosts.destinations);
  std::vector<std::uint32_t> const asked = questions.send(std::move(ghosts.items));
  std::vector<int> const askers = questions.sources();
  std::ranges::sort(own, {}, &Membership::member);
  parallel::Outbox<Membership> answers;
  for (std::size_t i = 0; i < asked.size(); ++i) {
    auto found = std::ranges::lower_bound(own, asked[i], {}, &Membership::member);
    for (; found != own.end() && found->member == asked[i]; ++found) answers.add(askers[i], *found);
  }
  std::vector<Membership> const more = std::move(answers).send(world);
  own.insert(own.end(), more.begin(), more.end());
  return own;
}

std::vector<NamedSet> name_sets(std::vector<Membership> const& memberships, int dimension,
                                Share const& share, Contents const& contents,
                                parallel::World const& world) {
  std::map<std::int64_t, std::vector<std::uint32_t>> groups;
  for (auto const& [entity, its_groups] : contents.groups) {
    if (entity.first != dimension) continue;
    for (std::int64_t const group : its_groups) groups[group];
  }
  std::uint32_t const per_zone = dimension == 2 ? most_faces : 1;
  for (auto const& [member, entity] : memberships) {
    for (std::int64_t const group : contents.groups_of(dimension, entity)) {
      groups[group].push_back(share.place_of(member / per_zone) * per_zone + member % per_zone);
    }
  }
  std::vector<double> sizes;
  sizes.reserve(groups.size());
  for (auto const& [group, members] : groups) sizes.push_back(members.size());
  world.sum(sizes);

  std::vector<NamedSet> sets;
  std::map<std::string, std::size_t> indices;
  auto size = sizes.begin();
  for (auto const& [group, members] : groups) {
    if (*size++ == 0) continue;
    auto const named = contents.names.find({dimension, group});
    std::string const name = named == contents.names.end() ? std::to_string(group) : named->second;
    auto const [entry, is_new] = indices.try_emplace(name, sets.size());
    if (is_new) sets.push_back({name, {}});
    std::vector<std::uint32_t>& all = sets[entry->second].members;
    all.insert(all.end(), members.begin(), members.end());
  }
  for (auto& [name, members] : sets) {
    std::sort(members.begin(), members.end());
    members.erase(std::unique(members.begin(), members.end()), members.end());
  }
  return sets;
}

}  // namespace fluence::radiation::msh
