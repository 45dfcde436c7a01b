#include "core/export/table.h"

#include "tests/support/suite.h"

namespace patchscope {
namespace {

std::string csv_of_cell(const Cell& cell) {
  const std::string csv = to_csv({{"h"}, {{cell}}});
  return csv.substr(3, csv.size() - 5);
}

}  // namespace

class TableTest : public QObject {
  Q_OBJECT

 private slots:
  void csv_numbers_read_back_exactly() {
    QCOMPARE(csv_of_cell(0.1F), "0.1");
    QCOMPARE(csv_of_cell(1.0 / 3), "0.3333333333333333");
    QCOMPARE(csv_of_cell(-12.0), "-12");
    QCOMPARE(csv_of_cell(qQNaN()), "");
    QCOMPARE(csv_of_cell("−92.3"), "-92.3");
  }

  void csv_text_is_never_a_formula() {
    QCOMPARE(csv_of_cell("=1+1"), "'=1+1");
    QCOMPARE(csv_of_cell("-1+2"), "'-1+2");
    QCOMPARE(csv_of_cell(" @SUM(A1)"), "' @SUM(A1)");
    QCOMPARE(csv_of_cell("a,\"b\"\nc"), "\"a,\"\"b\"\"\nc\"");
  }

  void latex_text_is_never_a_command() {
    const Table table = table_of_text({{"Run", "σ"}, {"[a]_\\input{b}&50%\n", "-1.5 ± 0.2"}});
    QCOMPARE(to_latex(table),
             "\\begin{tabular}{lr}\n\\hline\nRun & $\\sigma$ \\\\\n\\hline\n"
             "{[}a{]}\\_\\textbackslash{}input\\{b\\}\\&50\\%  & $-$1.5 $\\pm$ 0.2 \\\\\n"
             "\\hline\n\\end{tabular}\n");
  }

  void markdown_text_is_never_markup() {
    const Table table{{"Run", "Nats"}, {{"a|b\n<i>*c*[d](e)", -92.123456}}};
    QCOMPARE(to_markdown(table),
             "| Run | Nats |\n|---|--:|\n| a\\|b &lt;i&gt;\\*c\\*\\[d\\](e) | -92.123 |\n");
  }
};

PATCHSCOPE_TEST(TableTest)

}  // namespace patchscope

#include "table_test.moc"
