#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "core/base/progress.h"

namespace patchscope {

/// A number that is not finite is written as an empty cell.
using Cell = std::variant<std::string, double>;

struct Table {
  std::vector<std::string> headings;
  std::vector<std::vector<Cell>> rows;
};

/// From text whose first row holds the headings.
Table table_of_text(const std::vector<std::vector<std::string>>& cells);

/// Whether all that a column holds is numbers, or text such as "−92.3 ± 0.4".
bool is_numeric_column(const Table& table, int column);

// Text stays text in each of these: it never becomes a formula, a command or markup.

/// RFC 4180, in UTF-8.
std::string to_csv(const Table& table, const Progress& progress = {});
/// A `tabular` that needs no package.
std::string to_latex(const Table& table, const Progress& progress = {});
std::string to_markdown(const Table& table, const Progress& progress = {});
/// Aligned with spaces, for a terminal.
std::string to_columns(const Table& table);

/// Whether the extension is .csv, .tex or .md, in any case.
bool is_table_path(const std::filesystem::path& path);
/// Atomically, in the format that the extension names. Throws InputError or Cancelled.
void write_table(const std::filesystem::path& path, const Table& table,
                 const Progress& progress = {});

}  // namespace patchscope
