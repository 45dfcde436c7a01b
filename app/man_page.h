#pragma once

#include <string>

namespace CLI {
class App;
}  // namespace CLI

namespace patchscope {

/// patchscope(1) in roff, from the same declarations as --help.
std::string man_page(const CLI::App& program);

}  // namespace patchscope
