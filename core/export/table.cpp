#include "core/export/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/data/image_file.h"
#include "core/export/extension.h"

namespace patchscope {
namespace {

using Replacements = std::map<std::string_view, std::string_view>;

std::string replaced(std::string_view text, const Replacements& replacements) {
  std::string result;
  while (!text.empty()) {
    const auto match = std::ranges::find_if(
        replacements, [&](const auto& pair) { return text.starts_with(pair.first); });
    const bool found = match != replacements.end();
    const bool control = static_cast<unsigned char>(text.front()) < ' ';
    result += found ? match->second : control ? " " : text.substr(0, 1);
    text.remove_prefix(found ? match->first.size() : 1);
  }
  return result;
}

/// Such as "-92.3", "1e-3" and "+1.5 ± 0.2", but not "-1+2".
bool reads_as_number(std::string_view text) {
  const std::string plain = replaced(text, {{"−", "-"}, {" ± ", "~"}});
  char previous = '~';
  for (const char c : plain) {
    const bool sign = (c == '-' || c == '+') && (previous == '~' || previous == 'e');
    const bool in_number = (c == 'e' || c == '~' || c == ',') && previous >= '0' && previous <= '9';
    if (!sign && !in_number && c != '.' && (c < '0' || c > '9')) return false;
    previous = c;
  }
  return previous >= '0' && previous <= '9';
}

/// The shortest text that reads back as the same number. Most of ours began as float32.
std::string exact_text(double number) {
  if (!std::isfinite(number)) return {};
  const auto narrow = static_cast<float>(number);
  return narrow == number ? fmt::format("{}", narrow) : fmt::format("{}", number);
}

std::string short_text(double number) {
  if (!std::isfinite(number) || number == std::round(number)) return exact_text(number);
  return fmt::format("{:.5g}", number);
}

std::string csv_cell(const Cell& cell) {
  if (const double* number = std::get_if<double>(&cell)) return exact_text(*number);
  std::string text = std::get<std::string>(cell);
  if (reads_as_number(text)) {
    text = replaced(text, {{"−", "-"}});
  } else {
    // A spreadsheet would run these as formulas.
    const std::size_t start = text.find_first_not_of(' ');
    if (start != std::string::npos && text.find_first_of("=+-@\t\r") == start) text.insert(0, "'");
  }
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  return '"' + replaced(text, {{"\"", "\"\""}, {"\n", "\n"}, {"\r", "\r"}, {"\t", "\t"}}) + '"';
}

std::string latex_cell(const Cell& cell) {
  static const Replacements kCommands{{"\\", "\\textbackslash{}"},
                                      {"{", "\\{"},
                                      {"}", "\\}"},
                                      {"$", "\\$"},
                                      {"&", "\\&"},
                                      {"#", "\\#"},
                                      {"%", "\\%"},
                                      {"_", "\\_"},
                                      {"^", "\\textasciicircum{}"},
                                      {"~", "\\textasciitilde{}"},
                                      {"<", "\\textless{}"},
                                      {">", "\\textgreater{}"},
                                      {"|", "\\textbar{}"},
                                      {"[", "{[}"},
                                      {"]", "{]}"},
                                      {"*", "{*}"},
                                      {"--", "-{}-{}"},
                                      {"`", "\\textasciigrave{}"}};
  // The symbols of our titles and of the field, which pdfLaTeX does not take as text.
  // clang-format off
  static const Replacements kSymbols{
      {"−", "$-$"}, {"±", "$\\pm$"}, {"×", "$\\times$"}, {"≥", "$\\geq$"}, {"≤", "$\\leq$"},
      {"≈", "$\\approx$"}, {"≠", "$\\neq$"}, {"∞", "$\\infty$"}, {"∝", "$\\propto$"},
      {"∂", "$\\partial$"}, {"√", "$\\surd$"}, {"‖", "$\\|$"}, {"→", "$\\to$"}, {"↦", "$\\mapsto$"},
      {"⊙", "$\\odot$"}, {"⟨", "$\\langle$"}, {"⟩", "$\\rangle$"}, {"·", "$\\cdot$"},
      {"°", "$^\\circ$"}, {"•", "$\\bullet$"}, {"★", "$\\star$"}, {"ᵀ", "$^\\top$"},
      {"µ", "$\\mu$"}, {"∑", "$\\sum$"}, {"∏", "$\\prod$"}, {"∫", "$\\int$"}, {"∈", "$\\in$"},
      {"′", "$^\\prime$"}, {"∗", "$\\ast$"},
      {"α", "$\\alpha$"}, {"β", "$\\beta$"}, {"γ", "$\\gamma$"}, {"δ", "$\\delta$"},
      {"ε", "$\\varepsilon$"}, {"ζ", "$\\zeta$"}, {"η", "$\\eta$"}, {"θ", "$\\theta$"},
      {"ι", "$\\iota$"}, {"κ", "$\\kappa$"}, {"λ", "$\\lambda$"}, {"μ", "$\\mu$"}, {"ν", "$\\nu$"},
      {"ξ", "$\\xi$"}, {"π", "$\\pi$"}, {"ρ", "$\\rho$"}, {"σ", "$\\sigma$"}, {"τ", "$\\tau$"},
      {"υ", "$\\upsilon$"}, {"φ", "$\\varphi$"}, {"χ", "$\\chi$"}, {"ψ", "$\\psi$"},
      {"ω", "$\\omega$"}, {"Γ", "$\\Gamma$"}, {"Δ", "$\\Delta$"}, {"Θ", "$\\Theta$"},
      {"Λ", "$\\Lambda$"}, {"Ξ", "$\\Xi$"}, {"Π", "$\\Pi$"}, {"Σ", "$\\Sigma$"}, {"Φ", "$\\Phi$"},
      {"Ψ", "$\\Psi$"}, {"Ω", "$\\Omega$"}, {"⁰", "$^0$"}, {"¹", "$^1$"}, {"²", "$^2$"},
      {"³", "$^3$"}, {"⁴", "$^4$"}, {"⁵", "$^5$"}, {"⁶", "$^6$"}, {"⁷", "$^7$"}, {"⁸", "$^8$"},
      {"⁹", "$^9$"}, {"⁻", "$^-$"}, {"ᶜ", "$^c$"}, {"ᵐ", "$^m$"}, {"ᵛ", "$^v$"}, {"₀", "$_0$"},
      {"₁", "$_1$"}, {"₂", "$_2$"}, {"₃", "$_3$"}, {"₄", "$_4$"}, {"₅", "$_5$"}, {"₆", "$_6$"},
      {"₇", "$_7$"}, {"₈", "$_8$"}, {"₉", "$_9$"}, {"ᵢ", "$_i$"}, {"ⱼ", "$_j$"}, {"ₖ", "$_k$"},
      {"ₙ", "$_n$"}, {"ₛ", "$_s$"},};
  // clang-format on
  const double* number = std::get_if<double>(&cell);
  const std::string text = number ? short_text(*number) : std::get<std::string>(cell);
  const std::string plain = reads_as_number(text) ? replaced(text, {{"-", "−"}}) : text;
  return replaced(replaced(plain, kCommands), kSymbols);
}

std::string markdown_cell(const Cell& cell) {
  if (const double* number = std::get_if<double>(&cell)) return short_text(*number);
  std::string text;
  for (const char c :
       replaced(std::get<std::string>(cell), {{"<", "&lt;"}, {">", "&gt;"}, {"&", "&amp;"}})) {
    if (std::string_view("\\`*_[]|~$@").find(c) != std::string_view::npos) text += '\\';
    text += c;
  }
  // Or an address would become a link.
  return replaced(text, {{"://", "\\://"}, {"www.", "www\\."}});
}

template <typename Row>
std::string joined(const Row& row, std::string (*format)(const Cell&), std::string_view separator) {
  std::vector<std::string> cells;
  cells.reserve(row.size());
  for (const auto& cell : row) cells.push_back(format(cell));
  return fmt::format("{}", fmt::join(cells, separator));
}

std::string lines_of(const Table& table, const Progress& progress,
                     const std::function<std::string(const std::vector<Cell>&)>& line) {
  std::string text;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    progress.report(1.0 * i / table.rows.size());
    text += line(table.rows[i]);
  }
  return text;
}

}  // namespace

Table table_of_text(const std::vector<std::vector<std::string>>& cells) {
  if (cells.empty()) return {};
  Table table{.headings = cells.front()};
  for (auto row = cells.begin() + 1; row != cells.end(); ++row)
    table.rows.emplace_back(row->begin(), row->end());
  return table;
}

bool is_numeric_column(const Table& table, int column) {
  if (table.rows.empty()) return false;
  return std::ranges::all_of(table.rows, [column](const std::vector<Cell>& row) {
    const auto* text = column < std::ssize(row) ? std::get_if<std::string>(&row[column]) : nullptr;
    return !text || text->empty() || reads_as_number(*text);
  });
}

std::string to_csv(const Table& table, const Progress& progress) {
  const auto line = [](const auto& row) { return joined(row, csv_cell, ",") + "\r\n"; };
  return line(table.headings) + lines_of(table, progress, line);
}

std::string to_latex(const Table& table, const Progress& progress) {
  std::string text = "\\begin{tabular}{";
  for (int c = 0; c < std::ssize(table.headings); ++c)
    text += is_numeric_column(table, c) ? 'r' : 'l';
  const auto line = [](const auto& row) { return joined(row, latex_cell, " & ") + " \\\\\n"; };
  text += "}\n\\hline\n" + line(table.headings) + "\\hline\n" + lines_of(table, progress, line);
  return text + "\\hline\n\\end{tabular}\n";
}

std::string to_markdown(const Table& table, const Progress& progress) {
  const auto line = [](const auto& row) {
    return "| " + joined(row, markdown_cell, " | ") + " |\n";
  };
  std::string text = line(table.headings) + "|";
  for (int c = 0; c < std::ssize(table.headings); ++c)
    text += is_numeric_column(table, c) ? "--:|" : "---|";
  return text + '\n' + lines_of(table, progress, line);
}

std::string to_columns(const Table& table) {
  std::vector<std::vector<std::string>> lines{table.headings};
  for (const std::vector<Cell>& row : table.rows) {
    std::vector<std::string>& line = lines.emplace_back();
    for (const Cell& cell : row) {
      const double* number = std::get_if<double>(&cell);
      line.push_back(number ? short_text(*number) : replaced(std::get<std::string>(cell), {}));
    }
  }
  const auto begins_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  std::vector<std::ptrdiff_t> widths(table.headings.size());
  for (const std::vector<std::string>& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      widths[i] = std::max(widths[i], std::ranges::count_if(line[i], begins_character));
    }
  }
  std::string text;
  for (const std::vector<std::string>& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i)
      text += fmt::format("{:<{}}  ", line[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

bool is_table_path(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".csv" || extension == ".tex" || extension == ".md";
}

void write_table(const std::filesystem::path& path, const Table& table, const Progress& progress) {
  const std::string extension = require_extension(path, {".csv", ".tex", ".md"});
  const auto format = extension == ".csv" ? to_csv : extension == ".tex" ? to_latex : to_markdown;
  write_file(path, format(table, progress));
}

}  // namespace patchscope
