#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "transport/gdml/xml.hpp"

namespace fluence::transport::gdml {

/// The files exceed one of the Limits. Unlike other faults, it stops the reading even in a
/// definition that the world does not use.
class LimitError : public InputError {
 public:
  explicit LimitError(InputError const& error) : InputError(error) {}
};

/// What a user should know about a detector's files.
class Warnings {
 public:
  /// Whether a warning would be kept: one for each element, and the first few with each remedy.
  bool wants(XmlElement const& xml, std::string_view remedy) const;

  void add(XmlElement const& xml, std::string_view remedy, std::string text);

  /// Adds one that is kept however many there are, since a result depends on it.
  void add_always(std::string text) { list_.push_back(std::move(text)); }

  /// Counts a faulty definition, which stops the reading only if the world uses it. Throws
  /// LimitError if there are too many.
  void add_faulty_definition(Location const& where, InputError const& fault);

  /// Whether a fault's message is worth a search for similar names, which is slow.
  bool wants_suggestions() const { return faulty_definitions_ < most; }

  /// The warnings, with one about the faulty definitions. Call it after the world has been read,
  /// which shows that it uses none of those.
  std::vector<std::string> list() const;

 private:
  static constexpr std::size_t most = 20;
  static constexpr std::size_t most_in_all = 100;

  std::vector<std::string> list_;
  std::set<XmlElement const*> about_;
  std::map<std::string, std::size_t, std::less<>> counts_;  ///< by remedy
  std::size_t faulty_definitions_ = 0;
  std::string first_fault_;
};

}  // namespace fluence::transport::gdml
