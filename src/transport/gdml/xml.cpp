#include "transport/gdml/xml.hpp"

#define XML_DTD 1  // without it, expat.h hides the limits on entities
#include <expat.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "core/text_file.hpp"

namespace fluence::transport::gdml {
namespace {

constexpr std::uint64_t largest_xml_file = std::uint64_t{4} << 30;
constexpr std::size_t deepest_elements = 256;
constexpr std::size_t deepest_entity_files = 32;
constexpr std::size_t most_entity_file_uses = 100'000;

/// Before version 2.7, Expat recurses into entities that use others.
constexpr std::size_t most_nesting_entities = 1000;

/// Entities may repeat this many bytes. The first use of a file is free, since the user wrote it.
constexpr std::uint64_t most_repeated_bytes = 16'000'000;

/// Expat copies what it is given, so it gets a file in pieces.
constexpr std::size_t bytes_per_piece = 4 << 20;

/// Overwrites comments and the XML declaration with spaces. ROOT reads GDML that breaks XML's rules
/// for them, as with "--" in a comment or an empty line before the declaration.
void blank_comments(std::string& text) {
  for (auto const& [opening, closing] : {std::pair("<!--", "-->"), {"<?", "?>"}}) {
    for (auto start = text.find(opening); start != text.npos; start = text.find(opening, start)) {
      std::size_t const end = text.find(closing, start + 2);
      if (end == text.npos) break;
      for (std::size_t const stop = text.find('>', end); start <= stop; ++start) {
        if (text[start] != '\n') text[start] = ' ';
      }
    }
  }
}

/// The name of a file is a URI, which may start with file:// and have %20 for a space.
std::string path_in_uri(std::string_view name) {
  if (name.starts_with("file://")) name.remove_prefix(7);
  std::string plain;
  for (char const c : name) {
    plain += c;
    if (plain.ends_with("%20")) plain.replace(plain.size() - 3, 3, " ");
  }
  return plain;
}

}  // namespace

std::optional<std::filesystem::path> find_included(std::string_view name,
                                                   std::filesystem::path const& user,
                                                   std::filesystem::path const& main) {
  std::string const plain = path_in_uri(name);
  std::vector const folders{user.parent_path(), main.parent_path(), std::filesystem::path()};
  for (std::filesystem::path const& folder : folders) {
    for (std::string const& spelling : {std::string(name), plain, plain + ".gz"}) {
      std::filesystem::path path = folder / spelling;
      if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) return path;
    }
  }
  return std::nullopt;
}

void refuse_included(std::string_view name, Location const& where) {
  if (path_in_uri(name).find("://") != std::string::npos) {
    throw InputError(where, fmt::format("'{}' is a URL", name), "give the path of a local copy");
  }
  throw InputError(where, fmt::format("there is no file '{}'", name),
                   "give its path from the folder of this file");
}

/// Fills an XmlTree from Expat's callbacks.
class XmlTree::Reader {
 public:
  explicit Reader(XmlTree& tree) : tree_(tree) {}

  void read(std::filesystem::path const& path) {
    Parser const parser(XML_ParserCreate("UTF-8"), XML_ParserFree);
    if (!parser) throw std::bad_alloc();
    main_parser_ = parser.get();
    XML_SetUserData(main_parser_, this);
    XML_SetElementHandler(main_parser_, callback<&Reader::open_element>,
                          callback<&Reader::close_element>);
    XML_SetCharacterDataHandler(main_parser_, callback<&Reader::add_text>);
    XML_SetStartDoctypeDeclHandler(main_parser_, callback<&Reader::open_doctype>);
    XML_SetEntityDeclHandler(main_parser_, callback<&Reader::declare_entity>);
    XML_SetSkippedEntityHandler(main_parser_, callback<&Reader::refuse_undefined_entity>);
    XML_SetExternalEntityRefHandler(main_parser_,
                                    [](XML_Parser user, char const* context, char const* base,
                                       char const* name, char const* /*public_name*/) -> int {
                                      callback<&Reader::read_entity_file>(XML_GetUserData(user),
                                                                          context, base, name);
                                      return XML_STATUS_OK;
                                    });
    XML_SetParamEntityParsing(main_parser_, XML_PARAM_ENTITY_PARSING_ALWAYS);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(main_parser_, 1);
    parse(main_parser_, load(path));
  }

 private:
  using Parser = std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)>;

  struct File {
    std::filesystem::path const* path = nullptr;
    std::string text;
  };

  struct OpenFile {
    XML_Parser parser = nullptr;
    File const* file = nullptr;
  };

  struct OpenElement {
    XmlElement* element = nullptr;
    XmlElement* last_child = nullptr;
    std::string text = {};
  };

  /// A method as a callback. No exception may pass through C, so `parse` throws it afterwards.
  template <auto Method, class... Arguments>
  static void callback(void* reader, Arguments... arguments) {
    auto& self = *static_cast<Reader*>(reader);
    if (self.fault_) return;
    try {
      (self.*Method)(arguments...);
    } catch (...) {
      self.fault_ = std::current_exception();
      XML_StopParser(self.open_files_.back().parser, XML_FALSE);
    }
  }

  File const& load(std::filesystem::path const& path) {
    std::error_code ignored;
    File& file = loaded_[std::filesystem::canonical(path, ignored)];
    if (file.path != nullptr) return file;
    file = {&tree_.files_.emplace_back(path), read_text(path, largest_xml_file)};
    blank_comments(file.text);
    allowed_bytes_ += file.text.size();
    XML_SetBillionLaughsAttackProtectionActivationThreshold(main_parser_, allowed_bytes_);
    return file;
  }

  void parse(XML_Parser parser, File const& file) {
    if (XML_SetBase(parser, file.path->c_str()) != XML_STATUS_OK) throw std::bad_alloc();
    open_files_.push_back({parser, &file});
    std::string_view rest = file.text;
    XML_Status status = XML_STATUS_OK;
    do {
      std::string_view const piece = rest.substr(0, bytes_per_piece);
      rest.remove_prefix(piece.size());
      status = XML_Parse(parser, piece.data(), static_cast<int>(piece.size()), rest.empty());
    } while (status == XML_STATUS_OK && !rest.empty());
    if (status != XML_STATUS_OK) callback<&Reader::report_error>(this, XML_GetErrorCode(parser));
    open_files_.pop_back();
    if (fault_) std::rethrow_exception(fault_);
  }

  void report_error(XML_Error error) {
    if (!tree_.elements_.empty() && open_elements_.empty()) {
      tree_.trailing_text_ = where();
      return;
    }
    if (error == XML_ERROR_UNDEFINED_ENTITY) check_entities(unread_text());
    if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) {
      throw InputError(where(),
                       fmt::format("entities repeat over {} MB", most_repeated_bytes / 1'000'000),
                       "place a volume many times, rather than repeat its text");
    }
    if (error == XML_ERROR_NO_ELEMENTS && !open_elements_.empty()) {
      throw InputError(
          where(),
          fmt::format("broken XML: the file ends within <{}>", open_elements_.back().element->tag),
          "check that the file is whole");
    }
    throw InputError(where(), fmt::format("broken XML: {}", XML_ErrorString(error)),
                     "check the tags and quotes on this line and before it, and write &amp; and "
                     "&lt; for & and < in a value");
  }

  int line() const { return static_cast<int>(XML_GetCurrentLineNumber(open_files_.back().parser)); }
  Location where() const { return {open_files_.back().file->path->string(), line()}; }

  /// The current file, from the start of what Expat is reporting.
  std::string_view unread_text() const {
    std::string_view const text = open_files_.back().file->text;
    return text.substr(
        std::min<std::size_t>(XML_GetCurrentByteIndex(open_files_.back().parser), text.size()));
  }

  std::string_view store(std::string_view text) {
    if (text.empty()) return {};
    auto* const copy = static_cast<char*>(tree_.storage_.allocate(text.size(), 1));
    return {copy, text.copy(copy, text.size())};
  }

  /// Expat lists each name and then its value, up to a null pointer.
  std::span<XmlAttribute const> store_attributes(char const** words) {
    std::size_t count = 0;
    while (words[2 * count] != nullptr) ++count;
    if (count == 0) return {};
    XmlAttribute* const stored =
        std::pmr::polymorphic_allocator<XmlAttribute>(&tree_.storage_).allocate(count);
    for (std::size_t i = 0; i < count; ++i) {
      std::construct_at(stored + i, XmlAttribute{store(words[2 * i]), store(words[2 * i + 1])});
    }
    return {stored, count};
  }

  void open_element(char const* tag, char const** attributes) {
    if (open_elements_.size() == deepest_elements) {
      throw InputError(where(), fmt::format("this element lies within {} others", deepest_elements),
                       "check that those before it are closed");
    }
    // Where declarations may lie in other files, XML drops an undefined entity from an attribute.
    if (has_doctype_) {
      check_entities(unread_text().substr(0, XML_GetCurrentByteCount(open_files_.back().parser)));
    }
    OpenElement* const parent = open_elements_.empty() ? nullptr : &open_elements_.back();
    XmlElement& element = tree_.elements_.emplace_back(
        XmlElement{store(tag), store_attributes(attributes), parent ? parent->element : nullptr,
                   open_files_.back().file->path, line()});
    if (parent) {
      (parent->last_child ? parent->last_child->next_sibling : parent->element->first_child) =
          &element;
      parent->last_child = &element;
    }
    open_elements_.push_back({&element});
  }

  void add_text(char const* characters, int count) {
    std::string_view const text(characters, count);
    std::string& whole = open_elements_.back().text;
    if (!whole.empty() || !trim(text).empty()) whole += text;
  }

  void close_element(char const* /*tag*/) {
    open_elements_.back().element->text = store(trim(open_elements_.back().text));
    open_elements_.pop_back();
  }

  void open_doctype(char const* /*root*/, char const* dtd, char const* /*public_name*/,
                    int /*has_declarations*/) {
    has_doctype_ = true;
    if (dtd != nullptr) dtd_ = dtd;
  }

  void declare_entity(char const* name, int is_parameter, char const* value, int length,
                      char const* /*base*/, char const* /*file*/, char const* /*public_name*/,
                      char const* /*notation*/) {
    std::string_view const text(value, length);
    if (is_parameter == 0) unchecked_entities_.emplace(name, text);
    entities_.insert(reference_to(name, is_parameter));
    if (text.find_first_of("&%") != text.npos && ++nesting_entities_ > most_nesting_entities) {
      throw InputError(where(), fmt::format("over {} entities use others", most_nesting_entities),
                       "use <constant>s in their place");
    }
  }

  static std::string reference_to(std::string_view name, int is_parameter) {
    return fmt::format("{}{};", is_parameter != 0 ? '%' : '&', name);
  }

  /// Refuses the first undefined entity that some text uses, directly or not.
  void check_entities(std::string_view text) {
    for (auto start = text.find('&'); start != text.npos; start = text.find('&', start + 1)) {
      std::string const name(text.substr(start + 1, text.find(';', start) - start - 1));
      if (name.starts_with('#')) continue;
      if (!entities_.contains(reference_to(name, 0))) refuse_undefined_entity(name.c_str(), 0);
      if (auto const entity = unchecked_entities_.extract(name)) check_entities(entity.mapped());
    }
  }

  [[noreturn]] void refuse_undefined_entity(char const* name, int is_parameter) const {
    std::string const reference = reference_to(name, is_parameter);
    throw InputError(where(), fmt::format("the entity '{}' is not defined", reference),
                     suggest(reference, {entities_.begin(), entities_.end()},
                             "declare it with <!ENTITY> in the <!DOCTYPE>"));
  }

  /// `base` is the file that declares the entity, and `name` is the file that it names.
  void read_entity_file(char const* context, char const* base, char const* name) {
    std::optional const path = find_included(name, base, tree_.files_.front());
    if (!path && name == dtd_) return;  // a file that only validates is not needed
    if (!path) refuse_included(name, where());
    if (open_files_.size() > deepest_entity_files || ++file_uses_ > most_entity_file_uses) {
      throw InputError(where(),
                       fmt::format("entities nest over {} files deep, or use files over {} times",
                                   deepest_entity_files, most_entity_file_uses),
                       "place a volume many times, rather than repeat its text");
    }
    Parser const parser(XML_ExternalEntityParserCreate(open_files_.back().parser, context, "UTF-8"),
                        XML_ParserFree);
    if (!parser) throw std::bad_alloc();
    parse(parser.get(), load(*path));
  }

  XmlTree& tree_;
  XML_Parser main_parser_ = nullptr;
  std::map<std::filesystem::path, File> loaded_;
  std::vector<OpenFile> open_files_;
  std::vector<OpenElement> open_elements_;
  std::exception_ptr fault_;

  bool has_doctype_ = false;
  std::optional<std::string> dtd_;
  std::set<std::string> entities_{"&amp;", "&apos;", "&gt;", "&lt;", "&quot;"};
  std::map<std::string, std::string> unchecked_entities_;  ///< the text of each, by name
  std::size_t nesting_entities_ = 0;
  std::size_t file_uses_ = 0;
  std::uint64_t allowed_bytes_ = most_repeated_bytes;
};

XmlTree::XmlTree(std::filesystem::path const& path) { Reader(*this).read(path); }

}  // namespace fluence::transport::gdml
