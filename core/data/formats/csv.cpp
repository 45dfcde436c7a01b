// A table with one item in each row, and perhaps a header, a column of labels and one of row
// numbers.

#include <csv.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "core/base/text.h"
#include "core/data/formats/array.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

using CsvRow = std::vector<std::string>;

/// An empty cell is NaN. A comma is a decimal point where the cells are not separated by commas.
std::optional<float> csv_number(std::string cell, char separator) {
  if (cell.empty() || cell == "NA") return NAN;
  if (separator != ',') std::ranges::replace(cell, ',', '.');
  double value = 0;
  const char* end = cell.data() + cell.size();
  const auto [stop, error] = std::from_chars(cell.data() + (cell[0] == '+' ? 1 : 0), end, value);
  return error == std::errc() && stop == end ? std::optional<float>(value) : std::nullopt;
}

InputError stray_text(std::size_t line, const std::string& text, std::size_t column) {
  return InputError(fmt::format("Line {} has \"{:.40}\" in column {}, where a number belongs.",
                                line, text, column + 1));
}

/// The numbers of a table, and the text of the few columns that have any.
struct CsvTable {
  void add(CsvRow row, char separator) {
    constexpr std::size_t kMostTextColumns = 3;
    ++line;
    // Some programs end each line with a separator.
    const std::size_t cells = row.size();
    while (!row.empty() && row.back().empty()) row.pop_back();
    if (row.empty()) return;
    std::vector<float> values;
    std::vector<std::size_t> words;
    for (const std::string& cell : row) {
      const std::optional<float> number = csv_number(cell, separator);
      if (!number) words.push_back(values.size());
      values.push_back(number.value_or(NAN));
    }
    if (rows == 0) {
      // The last of the lines above the numbers is the header.
      if (2 * words.size() >= row.size() || words.size() > kMostTextColumns ||
          is_numbered_header(values)) {
        header = std::move(row);
        return;
      }
      columns = std::max(row.size(), header.size());
    }
    if (row.size() > columns || cells < columns) {
      throw InputError(fmt::format("Line {} has {} values, where the others have {}.", line,
                                   row.size(), columns));
    }
    values.resize(columns, NAN);
    for (const std::size_t column : words) {
      if (!texts.contains(column)) first_text_line[column] = line;
      if (first_text_line.size() > kMostTextColumns) throw stray_text(line, row[column], column);
      texts[column].resize(rows);
      texts[column].push_back(row[column]);
    }
    if (numbers.size() + columns > numbers.capacity())
      check_memory(2.0 * sizeof(float) * numbers.size(), "The table");
    numbers.insert(numbers.end(), values.begin(), values.end());
    ++rows;
  }

  /// pandas heads the columns 0, 1, 2 and so on, beside any that have names.
  static bool is_numbered_header(std::vector<float> values) {
    std::erase_if(values, [](float value) { return std::isnan(value); });
    std::vector<float> counting(values.size());
    std::iota(counting.begin(), counting.end(), 0);
    return values.size() > 3 && values == counting;
  }

  bool is_label_column(std::size_t column) const {
    return column < header.size() && label_rank(header[column]) > 0;
  }

  bool has_number(std::size_t column) const {
    for (std::size_t row = 0; row < rows; ++row) {
      if (!std::isnan(at(row, column))) return true;
    }
    return false;
  }

  float at(std::size_t row, std::size_t column) const { return numbers[row * columns + column]; }

  std::string cell(std::size_t row, std::size_t column) const {
    if (!std::isnan(at(row, column))) return fmt::format("{}", at(row, column));
    const auto found = texts.find(column);
    return found != texts.end() && row < found->second.size() ? found->second[row] : "";
  }

  CsvRow header;
  std::size_t line = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> numbers;
  std::map<std::size_t, CsvRow> texts;
  std::map<std::size_t, std::size_t> first_text_line;
};

char csv_separator(std::string_view start) {
  // With decimal commas there is a comma for each semicolon or tab, so those two go first.
  const auto commas = std::ranges::count(start, ',');
  for (const char separator : {'\t', ';'}) {
    if (3 * std::ranges::count(start, separator) > commas) return separator;
  }
  return commas > std::ranges::count(start, '\n') ? ',' : ' ';
}

CsvTable read_csv(const InputFile& input, const Progress& progress) {
  const Owned<gzFile_s, gzclose> file(gzopen(input.on_disk()->c_str(), "rbe"));
  csv_parser parser{};
  if (!file || csv_init(&parser, CSV_REPALL_NL) != 0)
    throw InputError("The file cannot be opened.");
  const Owned<csv_parser, csv_free> owner(&parser);
  // The rows are taken up between calls, so that no exception passes through the library.
  std::vector<CsvRow> parsed(1);
  const auto on_cell = [](void* text, std::size_t size, void* rows) {
    static_cast<std::vector<CsvRow>*>(rows)->back().emplace_back(static_cast<const char*>(text),
                                                                 size);
  };
  const auto on_row = [](int ending, void* data) {
    auto& rows = *static_cast<std::vector<CsvRow>*>(data);
    if (ending != '\r' || !rows.back().empty()) rows.emplace_back();
  };

  const double packed_size = input.bytes().size;
  CsvTable table;
  std::string buffer(1 << 20, '\0');
  for (bool first = true, more = true; more; first = false) {
    const int got = gzread(file.get(), buffer.data(), buffer.size());
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status != Z_OK) throw InputError("The file is truncated or damaged.");
    std::string_view text(buffer.data(), got);
    if (text.find('\0') != std::string_view::npos)
      throw InputError("It is not UTF-8 text. Save it again as CSV in UTF-8.");
    if (first && text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (first) csv_set_delim(&parser, csv_separator(text));
    more = got > 0;
    csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &parsed);
    if (!more) csv_fini(&parser, on_cell, on_row, &parsed);
    CsvRow unfinished = std::move(parsed.back());
    parsed.pop_back();
    for (CsvRow& row : parsed) table.add(std::move(row), csv_get_delim(&parser));
    check_memory(1.0 * parser.entry_size + sizeof(std::string) * unfinished.capacity(), "One line");
    parsed.clear();
    parsed.push_back(std::move(unfinished));
    progress.report(gzoffset(file.get()) / packed_size);
  }
  if (table.rows == 0) throw InputError("It holds no row of numbers.");
  for (const auto& [column, cells] : table.texts) {
    if (!table.has_number(column) || table.is_label_column(column)) continue;
    const auto text = std::ranges::find_if_not(cells, &std::string::empty);
    throw stray_text(table.first_text_line[column], *text, column);
  }
  return table;
}

bool numbers_the_rows(const CsvTable& table, std::size_t column) {
  const std::string name = column < table.header.size() ? lower_case(table.header[column]) : "?";
  if (name == "id" || name == "index") return true;
  if (name.empty()) return column == 0;
  for (std::size_t row = 0; row < table.rows; ++row) {
    if (table.at(row, column) != table.at(0, column) + row) return false;
  }
  constexpr std::size_t kTooManyForLabels = 100;
  return column == 0 && table.rows > kTooManyForLabels;
}

/// For a column of a few distinct whole numbers, how unlike the column beside it it is; otherwise
/// 0.
double unlike_a_pixel(const CsvTable& table, std::size_t column, std::size_t beside) {
  constexpr std::size_t kMostClasses = 1000;
  std::set<float> distinct;
  double difference = 0;
  double size = 0;
  for (std::size_t row = 0; row < table.rows; ++row) {
    const float value = table.at(row, column);
    distinct.insert(value);
    if (value != std::round(value) || distinct.size() > kMostClasses) return 0;
    difference += std::abs(value - table.at(row, beside));
    size += std::abs(value) + std::abs(table.at(row, beside));
  }
  return size > 0 ? difference / size / (distinct.size() > 1 ? 1 : 2) : 0;
}

/// By the header or by holding text. Failing those, the first or last if the rest make a square.
std::optional<std::size_t> label_column(const CsvTable& table,
                                        const std::vector<std::size_t>& columns) {
  const auto named =
      std::ranges::find_if(columns, [&](std::size_t c) { return table.is_label_column(c); });
  if (named != columns.end() && std::ranges::count_if(columns, [&](std::size_t c) {
                                  return table.is_label_column(c);
                                }) <= 2) {
    return *named;
  }
  if (table.texts.size() == 1) return table.texts.begin()->first;
  const int count = columns.size();
  if (count == 0) return std::nullopt;
  constexpr int kSmallestSide = 4;
  if (!table.texts.empty() || PatchShape::holding(count).height > 1 ||
      PatchShape::holding(count - 1).height < kSmallestSide) {
    return std::nullopt;
  }
  const double first = unlike_a_pixel(table, columns[0], columns[1]);
  const double last = unlike_a_pixel(table, columns[count - 1], columns[count - 2]);
  if (first == 0 && last == 0) return std::nullopt;
  if (std::max(first, last) > 1.25 * std::min(first, last))
    return first > last ? columns.front() : columns.back();
  throw InputError(
      "Its first or its last column could hold the labels. Add a header that calls that column "
      "\"label\".");
}

}  // namespace

ImageFile open_csv(const InputFile& file, const ReadOptions& options) {
  const auto table = std::make_shared<CsvTable>(read_csv(file, options.progress));
  std::vector<std::size_t> columns(table->columns);
  std::iota(columns.begin(), columns.end(), 0);
  std::erase_if(columns, [&](std::size_t column) {
    return numbers_the_rows(*table, column) ||
           (!table->has_number(column) && !table->texts.contains(column));
  });
  std::vector<std::string> labels;
  if (const auto labelled = label_column(*table, columns)) {
    for (std::size_t row = 0; row < table->rows; ++row)
      labels.push_back(table->cell(row, *labelled));
    std::erase(columns, *labelled);
  }
  std::erase_if(columns, [&](std::size_t c) {
    return table->texts.contains(c) || (!labels.empty() && table->is_label_column(c));
  });

  float* kept = table->numbers.data();
  for (std::size_t row = 0; row < table->rows; ++row) {
    for (const std::size_t column : columns) *kept++ = table->at(row, column);
  }
  const Array array{
      .type = NumberType::native(NumberType::Kind::floating, 4),
      .shape = {static_cast<std::int64_t>(table->rows), std::ssize(columns)},
      .bytes = {{table, reinterpret_cast<const unsigned char*>(table->numbers.data())},
                sizeof(float) * table->rows * columns.size()}};
  ReadOptions in_rows = options;
  if (!labels.empty() && options.layout == "auto") in_rows.layout = "nd";
  return open_array("CSV", array, in_rows, labels, ArrayHints::Expected::items_in_rows);
}

}  // namespace patchscope
