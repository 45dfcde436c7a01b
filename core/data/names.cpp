#include "core/data/names.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <set>

#include "core/base/text.h"

namespace patchscope {

PartName::PartName(const std::string& name) : rest(lower_case(name)) {
  static constexpr std::array<std::pair<std::string_view, Part>, 8> kWords{
      {{"training", Part::train},
       {"train", Part::train},
       {"testing", Part::test},
       {"test", Part::test},
       {"t10k", Part::test},
       {"validation", Part::validation},
       {"valid", Part::validation},
       {"val", Part::validation}}};
  for (const auto& [word, meaning] : kWords) {
    if (const std::size_t at = rest.find(word); at != std::string::npos) {
      rest.erase(at, word.size());
      part = meaning;
      break;
    }
  }
  std::erase_if(rest, [](char letter) { return letter >= '0' && letter <= '9'; });
}

std::vector<Part> parts_named(const std::vector<PartName>& names) {
  std::map<std::string_view, std::set<Part>> present;
  for (const PartName& name : names) {
    if (name.part != Part::unnamed) present[name.rest].insert(name.part);
  }
  std::vector<Part> parts;
  parts.reserve(names.size());
  for (const PartName& name : names) {
    const std::set<Part>& among = present[name.rest];
    parts.push_back(among.size() > 1 && among.contains(Part::train) ? name.part : Part::unnamed);
  }
  return parts;
}

int label_rank(const std::string& name) {
  std::string word = PartName(name.substr(name.find_last_of("/.") + 1)).rest;
  std::erase_if(word, [](char letter) { return letter < 'a' || letter > 'z'; });
  if (word == "labels" || word == "label" || word == "finelabels") return 3;
  static const std::set<std::string> usual{"y", "sety", "gnd", "target", "targets", "class"};
  if (usual.contains(word)) return 2;
  return word.ends_with("labels") || word.ends_with("label") ? 1 : 0;
}

bool naturally_before(const std::string& a, const std::string& b) {
  return strverscmp(a.c_str(), b.c_str()) < 0;
}

std::string extension_of(const std::filesystem::path& file) { return lower_case(file.extension()); }

std::filesystem::path without_gz(const std::filesystem::path& file) {
  return extension_of(file) == ".gz" ? file.parent_path() / file.stem() : file;
}

}  // namespace patchscope
