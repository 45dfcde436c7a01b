#pragma once

#include <string>

namespace patchscope {

/// Of the ASCII letters alone: std::tolower would follow the user's locale.
inline std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return text;
}

}  // namespace patchscope
